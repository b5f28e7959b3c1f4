/* Speaks Fliplog's jsonl protocol for a bare makeMove:
 *
 *     cc -O2 -o bot make_move.c your_make_move.c -lm
 *     fliplog connect --protocol jsonl --opponent greedy -- ./bot
 *
 * board[row][col] is 'B', 'W' or 'U' (unoccupied), and turn is your colour. makeMove is called
 * only when you have a legal move. Its return value is ignored, and it may print what it likes.
 * A main of your own is never called. With -DANNOUNCE_READY the first line says that it has started.
 */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int makeMove(const char board[][26], int n, char turn, int *row, int *col);

static void fail(const char *why) {
    fprintf(stderr, "harness: %s\n", why);
    exit(1);
}

/* Where a key's value begins. With its colon, a key cannot be mistaken for an agent's id. */
static const char *value_of(const char *view, const char *key) {
    const char *at = strstr(view, key);
    if (!at) fail("the line is not a view");
    at += strlen(key);
    return at + strspn(at, " \"");
}

static void read_board(const char *at, int n, char board[][26]) {
    memset(board, 'U', 26 * 26);
    for (int cell = 0; cell < n * n; cell++, at++) {
        at = strpbrk(at, "BWn"); /* "B", "W" or null */
        if (!at) fail("the board is cut short");
        board[cell / n][cell % n] = *at == 'n' ? 'U' : *at;
    }
}

/* Zeroes the stack that makeMove will use, so that a variable which it never set does not hold
 * whatever the harness left there, which differs from run to run. */
__attribute__((noinline)) static void clear_stack(void) {
    char below[1 << 16];
    void *(*volatile clear)(void *, int, size_t) = memset;
    clear(below, 0, sizeof below);
}

/* Gives way to a student's own main, so that a file links with one or without. */
__attribute__((weak)) int main(void) { return 0; }

/* Runs before either main, and never returns. */
__attribute__((constructor)) static void play(void) {
    /* The dialogue keeps its streams to itself: printf goes to standard error, and scanf reads
     * nothing. */
    FILE *views = fdopen(dup(STDIN_FILENO), "r"), *answers = fdopen(dup(STDOUT_FILENO), "w");
    if (!views || !answers || dup2(STDERR_FILENO, STDOUT_FILENO) < 0 ||
        !freopen("/dev/null", "r", stdin))
        fail("cannot set up the streams");
    setvbuf(stdout, NULL, _IOLBF, 0);
#ifdef ANNOUNCE_READY
    fputs("{\"ready\": true}\n", answers);
    fflush(answers);
#endif

    static char view[1 << 17]; /* Not getline: students write functions of that name. */
    while (fgets(view, sizeof view, views)) {
        char board[26][26];
        int n = atoi(value_of(view, "\"size\":")), row = -1, col = -1;
        if (n < 4 || n > 26) fail("the size is not 4 to 26");
        read_board(value_of(view, "\"board\":"), n, board);
        char turn = *value_of(view, "\"yourMark\":");
        clear_stack();
        makeMove((const char(*)[26])board, n, turn, &row, &col);
        fflush(stdout);
        fprintf(answers, "{\"type\":\"move\",\"row\":%d,\"col\":%d}\n", row, col);
        fflush(answers);
    }
    exit(0);
}
