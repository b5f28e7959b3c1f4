package fliplog;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Speaks Fliplog's jsonl protocol for a student's makeMove: {@code Harness CLASSES [check]}.
 *
 * <p>It uses no lambda, stream or regular expression, as each would slow the start of every game.
 */
public final class Harness {
    private static final String SIGNATURE = "int[] makeMove(char[][] board, int n, char turn)";

    public static void main(String[] arguments) throws IOException {
        // The dialogue keeps its streams to itself: println goes to standard error, and a Scanner
        // reads nothing.
        BufferedReader views = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        PrintStream answers = System.out;
        System.setOut(System.err);
        System.setIn(new ByteArrayInputStream(new byte[0]));
        try {
            Method makeMove = findMakeMove(new File(arguments[0]));
            Object player = newPlayer(makeMove);
            if (arguments.length == 1) play(makeMove, player, views, answers);
        } catch (InvocationTargetException | ExceptionInInitializerError wrapper) {
            crash(wrapper.getCause());
        } catch (ReflectiveOperationException | LinkageError | OutOfMemoryError error) {
            crash(error);
        }
        Runtime.getRuntime().halt(0); // A student's threads must not keep it alive.
    }

    private static void play(Method makeMove, Object player, BufferedReader views, PrintStream answers)
            throws IOException, ReflectiveOperationException {
        answers.println("{\"ready\": true}");
        answers.flush();
        for (String view; (view = views.readLine()) != null; ) {
            int n = 0;
            for (int at = valueOf(view, "size"); Character.isDigit(view.charAt(at)); at++)
                n = 10 * n + view.charAt(at) - '0';
            char turn = view.charAt(valueOf(view, "yourMark"));
            int[] move = (int[]) makeMove.invoke(player, readBoard(view, n), n, turn);
            System.err.flush();
            if (move != null && move.length == 2) {
                answers.println("{\"type\":\"move\",\"row\":" + move[0] + ",\"col\":" + move[1] + "}");
            } else {
                System.err.println("makeMove must return new int[] {row, col}");
                answers.println(Arrays.toString(move));
            }
            answers.flush();
        }
    }

    /** Where a key's value begins. With its colon, a key cannot be mistaken for an agent's id. */
    private static int valueOf(String view, String key) {
        int at = view.indexOf("\"" + key + "\":") + key.length() + 3;
        while (view.charAt(at) == ' ' || view.charAt(at) == '"') at++;
        return at;
    }

    private static char[][] readBoard(String view, int n) {
        char[][] board = new char[n][n];
        for (int cell = 0, at = valueOf(view, "board"); cell < n * n; at++) {
            char letter = view.charAt(at); // "B", "W" or null
            if (letter != 'B' && letter != 'W' && letter != 'n') continue;
            board[cell / n][cell % n] = letter == 'n' ? 'U' : letter;
            cell++;
        }
        return board;
    }

    /** The one makeMove among the classes. Of several, that of the class Main or Bot. */
    private static Method findMakeMove(File classes) throws ClassNotFoundException {
        List<Method> found = new ArrayList<>();
        collect(classes, "", found);
        if (found.isEmpty()) fail("It has no class with the method " + SIGNATURE);
        if (found.size() == 1) return found.get(0);
        for (String usual : new String[] {"Main", "Bot"})
            for (Method method : found)
                if (method.getDeclaringClass().getSimpleName().equals(usual)) return method;
        List<String> names = new ArrayList<>();
        for (Method method : found) names.add(method.getDeclaringClass().getName());
        fail("It is not clear which of " + String.join(", ", names) + " plays: call that class Bot");
        return null;
    }

    private static void collect(File folder, String prefix, List<Method> found)
            throws ClassNotFoundException {
        File[] files = folder.listFiles();
        Arrays.sort(files);
        for (File file : files) {
            String name = prefix + file.getName();
            if (file.isDirectory()) {
                collect(file, name + ".", found);
                continue;
            }
            name = name.substring(0, name.length() - ".class".length());
            Class<?> type = Class.forName(name, false, Harness.class.getClassLoader());
            for (Method method : type.getDeclaredMethods())
                if (isMakeMove(method)) found.add(method);
        }
    }

    private static boolean isMakeMove(Method method) {
        Class<?>[] parameters = {char[][].class, int.class, char.class};
        return method.getName().equals("makeMove")
                && method.getReturnType() == int[].class
                && Arrays.equals(method.getParameterTypes(), parameters)
                && !Modifier.isAbstract(method.getModifiers());
    }

    /** The object to call makeMove on, or null if it is static. Either way its class is set up. */
    private static Object newPlayer(Method makeMove) throws ReflectiveOperationException {
        Class<?> type = Class.forName(makeMove.getDeclaringClass().getName());
        makeMove.setAccessible(true);
        if (Modifier.isStatic(makeMove.getModifiers())) return null;
        try {
            Constructor<?> constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor.newInstance();
        } catch (NoSuchMethodException | InstantiationException absent) {
            fail(type.getName() + " needs a constructor with no parameters, or a static makeMove");
            return null;
        }
    }

    /** Ends with the student's frames of an exception, and then the exception as the last line. */
    private static void crash(Throwable error) {
        StackTraceElement[] frames = error.getStackTrace();
        for (int depth = Math.min(frames.length, 20) - 1; depth >= 0; depth--) {
            String name = frames[depth].getClassName();
            boolean ours = name.startsWith("fliplog.") || name.contains(".reflect.");
            if (!ours) System.err.println("  at " + frames[depth]);
        }
        fail(error.toString());
    }

    private static void fail(String why) {
        System.err.println(why);
        Runtime.getRuntime().halt(1);
    }
}
