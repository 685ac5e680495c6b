// Merges its arguments to standard output, through the installed library.
#include <profmerge.h>
#include <stdio.h>

// The library has a function of this name too, which must stay its own.
void buffer_free(void);
void buffer_free(void) {
    puts("the wrong buffer_free");
}

int main(int argc, char **argv) {
    struct profmerge_merger *merger;
    struct profmerge_error error;
    int failed = profmerge_merger_create(NULL, &merger, &error);
    for (int i = 1; i < argc && !failed; i++)
        failed = profmerge_merger_add_file(merger, argv[i], 1, &error);
    failed = failed || profmerge_merger_finish(merger, &error) ||
             profmerge_merger_write_file(merger, "-", &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    profmerge_merger_destroy(merger);
    return failed;
}
