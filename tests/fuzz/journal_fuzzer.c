// The journal of --remove-inputs. It is read and written, but never acted on.
#include "base/paths.h"
#include "fuzz.h"
#include "merge/journal.h"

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
    char *path = path_of_companion(target, "journal");
    require(path);
    save(path, data, size);
    struct journal journal = {0};
    struct buffer written = {0};
    struct error error;
    if (journal_read(&journal, target, &error)) {
        VEC_FOR (input, &journal.paths)
            require(journal_claimed_path(&journal, *input));
        require(journal_write(&journal, target, &error) &&
                file_read_all(path, MAX_LIST_MIB, &written, &error));
        // A journal that ends after its mark is taken to have an empty next field.
        require(str_starts_with(buffer_str(&written), (struct str){(const char *)data, size}));
    }
    require(journal_remove(target, &error));
    journal_free(&journal);
    buffer_free(&written);
    free(path);
    return 0;
}
