/* Preloaded, this adds to a process's wall clock the milliseconds in the file WRONG_CLOCK names.
   The file is mapped, so a change takes effect at once. Monotonic clocks stay as they are. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static const volatile int64_t *skew_ms;
static int (*true_gettime)(clockid_t, struct timespec *);

__attribute__((constructor)) static void map_skew(void) {
    const char *path = getenv("WRONG_CLOCK");
    int file = path ? open(path, O_RDONLY) : -1;
    void *mapped = mmap(NULL, sizeof *skew_ms, PROT_READ, MAP_SHARED, file, 0);
    if (mapped == MAP_FAILED) abort();
    close(file);
    skew_ms = mapped;
    true_gettime = dlsym(RTLD_NEXT, "clock_gettime");
}

int clock_gettime(clockid_t clock, struct timespec *found) {
    if (!true_gettime) return syscall(SYS_clock_gettime, clock, found);
    int status = true_gettime(clock, found);
    if (status == 0 && (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE)) {
        int64_t ns = found->tv_sec * 1000000000LL + found->tv_nsec + *skew_ms * 1000000;
        found->tv_sec = ns / 1000000000;
        found->tv_nsec = ns % 1000000000;
    }
    return status;
}

int gettimeofday(struct timeval *restrict found, void *restrict zone) {
    struct timespec exact;
    clock_gettime(CLOCK_REALTIME, &exact);
    found->tv_sec = exact.tv_sec;
    found->tv_usec = exact.tv_nsec / 1000;
    return 0;
}

time_t time(time_t *found) {
    struct timespec exact;
    clock_gettime(CLOCK_REALTIME, &exact);
    if (found) *found = exact.tv_sec;
    return exact.tv_sec;
}
