"""`master`, the compiled 8×8 engine. Enter through `loading`, which imports numba only on use.

A position is two bitboards, the mover's and the opponent's, with square (row, col) at bit `row * 8
+ col`. A score is the mover's lead, with empty squares going to the winner.
"""
