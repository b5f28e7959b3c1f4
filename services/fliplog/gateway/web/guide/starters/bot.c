/* A Reversi bot to start from. Put your own ideas into `score`, and upload this file to an open
 * tournament. It needs no main. The arena's /guide has the rules, and says how to upload.
 *
 * board[row][col] is 'B', 'W' or 'U' (unoccupied), n is the board's size, and turn is your mark.
 */

static int flips(const char board[][26], int n, char turn, int row, int col);

/* How good a legal move is. This likes corners best, and then many flips. */
static int score(const char board[][26], int n, char turn, int row, int col) {
    int is_corner = (row == 0 || row == n - 1) && (col == 0 || col == n - 1);
    return 100 * is_corner + flips(board, n, turn, row, col);
}

/* The arena calls this on each of your turns, and there is always a legal move. */
int makeMove(const char board[][26], int n, char turn, int *row, int *col) {
    int found = 0, best = 0;
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++) {
            if (!flips(board, n, turn, r, c)) continue;
            int value = score(board, n, turn, r, c);
            if (!found || value > best) found = 1, best = value, *row = r, *col = c;
        }
    return 0;
}

/* How many discs a move would flip. It is legal if there are any. */
static int flips(const char board[][26], int n, char turn, int row, int col) {
    int total = 0;
    if (board[row][col] != 'U') return 0;
    for (int down = -1; down <= 1; down++)
        for (int right = -1; right <= 1; right++) {
            int r = row + down, c = col + right, run = 0;
            while (r >= 0 && r < n && c >= 0 && c < n && board[r][c] != 'U') {
                if (board[r][c] == turn) {
                    total += run;
                    break;
                }
                r += down, c += right, run++;
            }
        }
    return total;
}
