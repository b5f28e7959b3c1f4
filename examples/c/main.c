/* Speaks Fliplog's jsonl protocol for a makeMove, by the harness that builds a class's hand-ins:
 *
 *     cc -O2 -o bot examples/c/main.c your_make_move.c -lm
 *     fliplog connect --protocol jsonl --opponent greedy -- ./bot
 */
#include "../../services/fliplog/host/harnesses/make_move.c"
