// counted_run ID CALLS [fork]: counts CALLS for one of 64 ids, half before and half after standard
// input ends. With a third argument, the second half is a child's, which outlives its parent.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void __llvm_profile_reset_counters(void);

#define ONE(n) static void run_##n(void) {}
#define NAME(n) run_##n,
#define EIGHT(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define ALL(X) EIGHT(X, 0) EIGHT(X, 1) EIGHT(X, 2) EIGHT(X, 3) EIGHT(X, 4) EIGHT(X, 5) EIGHT(X, 6) EIGHT(X, 7)

ALL(ONE)
static void (*const RUNS[])(void) = {ALL(NAME)};

int main(int argc, char **argv) {
    void (*run)(void) = RUNS[atoi(argv[1])];
    int calls = atoi(argv[2]);
    for (int i = 0; i < calls / 2; i++)
        run();
    if (argc > 3) {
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
    while (getchar() != EOF)
        continue;
    for (int i = calls / 2; i < calls; i++)
        run();
    return 0;
}
