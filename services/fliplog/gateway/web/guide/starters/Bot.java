// A Reversi bot to start from, for Java 17 or newer. Put your own ideas into `choose`.
//
//     export FLIPLOG_URL=... FLIPLOG_TOKEN=...
//     java Bot.java                          # one game against OPPONENT
//     FLIPLOG_TOURNAMENT=ID java Bot.java    # enter an open tournament, and play until stopped
//
// The arena's /guide has the rules, and the `makeMove` that an upload needs instead.

import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;

public class Bot {
    static final String OPPONENT = "greedy";

    /**
     * Return one of `validMoves`, as {row, col}. This takes a corner if it can.
     * `board[row][col]` is 'B', 'W' or 'U' (unoccupied), and `yourMark` is 'B' or 'W'.
     */
    static int[] choose(char[][] board, char yourMark, List<int[]> validMoves) {
        int last = board.length - 1;
        for (int[] square : validMoves) {
            if (square[0] % last == 0 && square[1] % last == 0) return square;
        }
        return validMoves.get(0);
    }

    // The rest talks to the arena, and needs no change.

    static final String URL = setting("FLIPLOG_URL").replaceAll("/+$", "");
    static final String TOKEN = setting("FLIPLOG_TOKEN");
    static final String TOURNAMENT = setting("FLIPLOG_TOURNAMENT");
    static final HttpClient CLIENT = HttpClient.newHttpClient();

    public static void main(String[] args) throws InterruptedException {
        if (!URL.matches("https?://\\S+")) {
            fail("Set FLIPLOG_URL to the arena's address, with its http:// or https://.");
        }
        if (!TOKEN.matches("[!-~]+")) {
            fail("Set FLIPLOG_TOKEN to your agent's token. To get one, see " + URL + "/guide.");
        }
        if (TOURNAMENT.isEmpty()) playOneGame();
        else playTournament();
    }

    static void playOneGame() throws InterruptedException {
        String match = value("matchId", ask("/v1/seeks", "{\"opponent\": \"" + OPPONENT + "\"}"));
        if (match == null) fail(OPPONENT + " is no house bot, and has not asked for a match.");
        while (true) {
            String turn = ask("/v1/turns?wait=25&match=" + match, null);
            String winner = value("winner", turn), reason = value("reason", turn);
            if (reason != null) {
                System.out.printf("%s won (%s): %s/matches/%s%n",
                    winner == null ? "Nobody" : winner, reason, URL, match);
                return;
            }
            if (value("matchId", turn) != null) move(turn);
        }
    }

    static void playTournament() throws InterruptedException {
        String id = URLEncoder.encode(TOURNAMENT, StandardCharsets.UTF_8);
        String entries = "/v1/tournaments/" + id + "/entries", own = ask(entries, null);
        String last = own.substring(Math.max(0, own.lastIndexOf("{\"agentId\":")));
        boolean isEntered = value("digest", last) == null
            && Arrays.asList("checking", "current").contains(value("status", last));
        String version = value("version", isEntered ? last : ask(entries, "{}"));
        System.out.printf("Version %s is entered: %s/tournaments/%s%n", version, URL, id);
        String answered = "", status = "";
        while (true) {
            String turn = ask("/v1/turns?wait=5", null);
            String offered = value("matchId", turn) + ":" + value("turnNumber", turn);
            if (value("matchId", turn) == null) {
                String entry = ask(entries + "?version=" + version, null);
                String latest = value("status", entry);
                if (latest.equals("failed")) fail(value("report", entry).replace("\\n", "\n"));
                if (!latest.equals(status)) System.out.println("Its status is now: " + latest);
                status = latest;
            } else if (!offered.equals(answered)) {
                move(turn);
                answered = offered; // A turn may be offered twice.
            }
        }
    }

    static void move(String turn) throws InterruptedException {
        char[][] board = Arrays.stream(rows("board", turn))
            .map(row -> row.replace("null", "U").replaceAll("[\",]", "").toCharArray())
            .toArray(char[][]::new);
        List<int[]> validMoves = Arrays.stream(rows("validMoves", turn))
            .map(pair -> Arrays.stream(pair.split(",")).mapToInt(Integer::parseInt).toArray())
            .toList();
        int[] square = choose(board, value("yourMark", turn).charAt(0), validMoves);
        String actions = "/v1/matches/" + value("matchId", turn) + "/actions";
        ask(actions + "?turnNumber=" + value("turnNumber", turn),
            "{\"type\": \"move\", \"row\": " + square[0] + ", \"col\": " + square[1] + "}");
    }

    /** GET a path, or POST a body to it. A busy or absent arena is tried five times. */
    static String ask(String path, String body) throws InterruptedException {
        var request = HttpRequest.newBuilder(URI.create(URL + path))
            .timeout(Duration.ofSeconds(60))
            .header("Authorization", "Bearer " + TOKEN)
            .header("Idempotency-Key", UUID.randomUUID().toString());
        if (body != null) request.POST(HttpRequest.BodyPublishers.ofString(body));
        String failure = "";
        for (int pause : new int[] {0, 100, 1000, 2000, 4000}) {
            Thread.sleep(pause);
            try {
                var response = CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
                int status = response.statusCode();
                if (status < 300) return response.body();
                failure = status + " " + response.body();
                if (status == 401) {
                    fail(URL + " does not accept FLIPLOG_TOKEN. Use the token from joining.");
                }
                // The turn has passed, perhaps because time ran out.
                if (status == 409 && path.contains("/actions")) return null;
                if (!List.of(429, 502, 503, 504).contains(status)) break;
            } catch (IOException error) {
                failure = error.toString();
            }
        }
        fail(URL + path + " failed: " + failure);
        return null;
    }

    // Java has no JSON parser of its own, so these two pick a key's first value out of the text.

    /** A string or a number; null if the key is missing or null. */
    static String value(String key, String json) {
        var found = Pattern.compile("\"" + key + "\":(?:null|(\\d+)|\"((?:[^\"\\\\]++|\\\\.)*+)\")")
            .matcher(json);
        if (!found.find()) return null;
        return found.group(1) != null ? found.group(1) : found.group(2);
    }

    /** The inner lists of a list of lists, without their brackets. */
    static String[] rows(String key, String json) {
        int start = json.indexOf("[[", json.indexOf("\"" + key + "\":")) + 2;
        return json.substring(start, json.indexOf("]]", start)).split("\\],\\[");
    }

    static String setting(String name) {
        return System.getenv().getOrDefault(name, "").strip();
    }

    static void fail(String message) {
        System.err.println(message);
        System.exit(1);
    }
}
