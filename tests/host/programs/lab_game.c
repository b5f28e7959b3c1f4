/* The lab's text game, as a student writes it: plain printf and scanf, and no fflush. */
#include <stdio.h>
#include <string.h>

int makeMove(const char board[][26], int n, char turn, int *row, int *col);

static char board[26][26];
static int n;

static int inside(int r, int c) { return r >= 0 && r < n && c >= 0 && c < n; }

static void place(char mark, int row, int col) {
    for (int down = -1; down <= 1; down++)
        for (int right = -1; right <= 1; right++) {
            int r = row + down, c = col + right;
            while (inside(r, c) && board[r][c] != 'U' && board[r][c] != mark) r += down, c += right;
            if (!inside(r, c) || board[r][c] != mark) continue;
            for (; r != row || c != col; r -= down, c -= right) board[r][c] = mark;
        }
    board[row][col] = mark;
    for (int r = 0; r < n; r++) printf("%c %.*s\n", 'a' + r, n, board[r]);
}

int main(void) {
    char computer, turn = 'B', r, c;
    printf("Enter the board dimension: ");
    if (scanf("%d", &n) != 1) return 1;
    printf("Computer plays (B/W): ");
    if (scanf(" %c", &computer) != 1) return 1;
    memset(board, 'U', sizeof board);
    board[n / 2 - 1][n / 2 - 1] = board[n / 2][n / 2] = 'W';
    board[n / 2 - 1][n / 2] = board[n / 2][n / 2 - 1] = 'B';
    for (int row, col, skips = 0; skips < 2; turn = turn == 'B' ? 'W' : 'B') {
        if (!makeMove((const char(*)[26])board, n, turn, &row, &col)) {
            printf("%c player has no valid move.\n", turn);
            skips++;
            continue;
        }
        if (turn == computer) {
            printf("Computer places %c at %c%c.\n", turn, 'a' + row, 'a' + col);
        } else {
            printf("Enter move for colour %c (RowCol): ", turn);
            if (scanf(" %c%c", &r, &c) != 2) return 1;
            row = r - 'a', col = c - 'a';
        }
        place(turn, row, col);
        skips = 0;
    }
    return 0;
}
