/* A makeMove to start from: it takes the first square that flips the most discs. */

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

int makeMove(const char board[][26], int n, char turn, int *row, int *col) {
    int most = 0;
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++) {
            int count = flips(board, n, turn, r, c);
            if (count > most) most = count, *row = r, *col = c;
        }
    return most;
}
