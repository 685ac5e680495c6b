// counted_run ID CALLS [HOW]: counts CALLS for one of 64 ids, half before and half after standard
// input ends. With `fork`, the second half is a child's, which outlives its parent; with `thread`,
// a thread's, which outlives the first. With `guard`, the process hides its memory.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

void __llvm_profile_reset_counters(void);

#define ONE(n) static void run_##n(void) {}
#define NAME(n) run_##n,
#define EIGHT(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define ALL(X) EIGHT(X, 0) EIGHT(X, 1) EIGHT(X, 2) EIGHT(X, 3) EIGHT(X, 4) EIGHT(X, 5) EIGHT(X, 6) EIGHT(X, 7)

ALL(ONE)
static void (*const RUNS[])(void) = {ALL(NAME)};

static void (*run)(void);
static int calls;

static void *second_half(void *unused) {
    while (getchar() != EOF)
        continue;
    for (int i = calls / 2; i < calls; i++)
        run();
    return unused;
}

int main(int argc, char **argv) {
    const char *how = argc > 3 ? argv[3] : "";
    run = RUNS[atoi(argv[1])];
    calls = atoi(argv[2]);
    // In continuous mode, older runtimes keep the file open, where newer ones only map it.
    for (int fd = 3; fd < 10; fd++)
        close(fd);
    if (strcmp(how, "guard") == 0)
        prctl(PR_SET_DUMPABLE, 0);
    for (int i = 0; i < calls / 2; i++)
        run();
    if (strcmp(how, "fork") == 0) {
        int parent_lives[2];
        char none;
        if (pipe(parent_lives) != 0)
            return 1;
        if (fork() != 0)
            return 0;
        close(parent_lives[1]);
        while (read(parent_lives[0], &none, 1) > 0)
            continue;
        // In continuous mode the two share their counters. Otherwise the parent has written these.
        if (!strstr(getenv("LLVM_PROFILE_FILE"), "%c"))
            __llvm_profile_reset_counters();
    }
    pthread_t second;
    if (strcmp(how, "thread") == 0 && pthread_create(&second, NULL, second_half, NULL) == 0)
        pthread_exit(NULL);
    second_half(NULL);
    return 0;
}
