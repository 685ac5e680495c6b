// The journal of --remove-inputs. It is read and written, but never acted on.
#include "fuzz.h"
#include "io/companions.h"
#include "io/paths.h"
#include "update/journal.h"

#include <stdio.h>
#include <unistd.h>

static char folder[] = "/tmp/profmerge-fuzz-XXXXXX", target[64];

static void remove_folder(void) {
    rmdir(folder);
}

static void save(const char *path, const uint8_t *data, size_t size) {
    FILE *file = fopen(path, "we");
    require(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!*target) {
        require(mkdtemp(folder) && atexit(remove_folder) == 0);
        snprintf(target, sizeof target, "%s/output", folder);
    }
    char *path = path_of_companion(target, JOURNAL_ROLE);
    require(path);
    save(path, data, size);
    struct journal journal = {0};
    struct error error;
    if (journal_read(&journal, target, &error)) {
        VEC_FOR (input, &journal.paths) {
            char *taken = path_with_mark(*input, &journal.mark);
            require(taken && path_has_mark(taken, &journal.mark));
            free(taken);
            if (journal.home)
                free(path_rebase(*input, journal.home, target));
        }
        struct journal again = {0};
        journal.home = journal.home ? journal.home : "/";
        require(journal_write(&journal, target, &error) && journal_read(&again, target, &error));
        require(strcmp(again.seal, journal.seal) == 0 && again.command == journal.command &&
                again.paths.count == journal.paths.count);
        for (size_t i = 0; i < again.paths.count; i++)
            require(strcmp(again.paths.items[i], journal.paths.items[i]) == 0);
        journal_free(&again);
    }
    require(unlink(path) == 0);
    journal_free(&journal);
    free(path);
    return 0;
}
