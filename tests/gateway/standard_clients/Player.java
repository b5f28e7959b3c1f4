import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Plays greedy on 6x6 with Java's default HttpClient, and prints the match's id. */
public class Player {
    static final HttpClient CLIENT = HttpClient.newHttpClient();

    public static void main(String[] args) throws Exception {
        String seek = ask("/v1/seeks", "{\"opponent\": \"greedy\", \"size\": 6}");
        String match = find("\"matchId\":\"(\\w+)\"", seek).group(1);
        while (true) {
            String turn = ask("/v1/turns?wait=30&match=" + match, null);
            if (turn.contains("\"reason\"")) break;
            if (turn.contains("\"turns\":[]")) continue;
            String number = find("\"turnNumber\":(\\d+)", turn).group(1);
            Matcher square = find("\"validMoves\":\\[\\[(\\d+),(\\d+)", turn);
            String move = "{\"type\": \"move\", \"row\": %s, \"col\": %s}";
            ask("/v1/matches/" + match + "/actions?turnNumber=" + number,
                move.formatted(square.group(1), square.group(2)));
        }
        System.out.println(match);
    }

    static String ask(String path, String body) throws Exception {
        var request = HttpRequest.newBuilder(URI.create(System.getenv("FLIPLOG_URL") + path))
            .header("Authorization", "Bearer " + System.getenv("FLIPLOG_TOKEN"));
        if (body != null) request.POST(HttpRequest.BodyPublishers.ofString(body));
        var response = CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() >= 300) throw new IllegalStateException(response.body());
        return response.body();
    }

    static Matcher find(String pattern, String text) {
        Matcher found = Pattern.compile(pattern).matcher(text);
        if (!found.find()) throw new IllegalStateException("No " + pattern + " in " + text);
        return found;
    }
}
