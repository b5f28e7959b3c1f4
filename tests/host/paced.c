/* Plays the first valid move, after spending time on it as its arguments say:
 *
 *     paced HOW MS [ponder]
 *
 * HOW is `compute` (MS of its own processor time), `sleep`, `children` (that processor time in
 * ten children, one after another) or `threads` (in each of two threads at once). With `ponder`,
 * four more processes spin for ever. Each answer's note has the processor time of one of those.
 */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double ms_of(clockid_t clock) {
    struct timespec at = {0, 0};
    clock_gettime(clock, &at);
    return at.tv_sec * 1e3 + at.tv_nsec / 1e6;
}

static void *compute(void *ms) {
    double end = ms_of(CLOCK_THREAD_CPUTIME_ID) + *(double *)ms;
    while (ms_of(CLOCK_THREAD_CPUTIME_ID) < end)
        for (volatile int step = 0; step < 10000; step++) {}
    return NULL;
}

static void spend(const char *how, double ms) {
    double tenth = ms / 10;
    pthread_t thread;
    if (!strcmp(how, "sleep")) {
        usleep(1000 * ms);
    } else if (!strcmp(how, "children")) {
        for (int child = 0; child < 10; child++) {
            if (!fork()) _exit(compute(&tenth) != NULL);
            wait(NULL);
        }
    } else if (!strcmp(how, "threads")) {
        pthread_create(&thread, NULL, compute, &ms);
        compute(&ms);
        pthread_join(thread, NULL);
    } else {
        compute(&ms);
    }
}

int main(int count, char **words) {
    static char view[1 << 16];
    clockid_t spinner = CLOCK_PROCESS_CPUTIME_ID;
    for (int child = 0; count > 3 && child < 4; child++) {
        pid_t pid = fork();
        if (!pid)
            for (setsid();;) {}
        clock_getcpuclockid(pid, &spinner);
    }
    while (fgets(view, sizeof view, stdin)) {
        int row, col;
        spend(words[1], atof(words[2]));
        sscanf(strstr(view, "\"validMoves\""), "\"validMoves\":[[%d,%d", &row, &col);
        printf("{\"type\":\"move\",\"row\":%d,\"col\":%d,\"note\":{\"numbers\":{\"spun\":%.0f}}}\n",
               row, col, ms_of(spinner));
        fflush(stdout);
    }
    return 0;
}
