/* The least that speaks jsonl: it plays the first valid move. */
#include <stdio.h>
#include <string.h>

int main(void) {
    static char view[1 << 16];
    while (fgets(view, sizeof view, stdin)) {
        int row, col;
        sscanf(strstr(view, "\"validMoves\""), "\"validMoves\":[[%d,%d", &row, &col);
        printf("{\"type\":\"move\",\"row\":%d,\"col\":%d}\n", row, col);
        fflush(stdout);
    }
    return 0;
}
