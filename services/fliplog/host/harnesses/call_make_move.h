/* Lets the harness call a makeMove that it cannot link with by name: one in C++, or a static one.
 * A build adds this to the end of the file that defines it. */
#ifndef FLIPLOG_CALL_MAKE_MOVE
#define FLIPLOG_CALL_MAKE_MOVE
#pragma GCC diagnostic ignored "-Wpedantic"
#ifdef __cplusplus
extern "C"
#endif
__attribute__((weak)) int fliplog_make_move(char[][26], int, char, int *, int *);

int fliplog_make_move(char fliplog_board[][26], int fliplog_n, char fliplog_turn, int *fliplog_row,
                      int *fliplog_col) {
    (void)makeMove(fliplog_board, fliplog_n, fliplog_turn, fliplog_row, fliplog_col);
    return 0;
}
#endif
