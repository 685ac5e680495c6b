// damage_test STRIDE PATTERN...: cuts each matching file of testdata at every STRIDE-th length, and
// changes every STRIDE-th byte. Each copy is merged alone, and before and after a sound run.
#include "base/numbers.h"
#include "io/whole_file.h"
#include "trial.h"

#include <glob.h>
#include <stdio.h>
#include <unistd.h>

// Threads and real files are slow beside the rest, so only some copies get them.
enum { THREADED_EVERY = 7, AS_FILE_EVERY = 5 };

struct victim {
    const char *path;
    struct buffer bytes, sibling_bytes;
    struct merge_options options;
    struct input sibling;
    struct outcome sibling_alone;
    size_t tried, refused;
};

static void load_sibling(struct victim *victim, const char *folder) {
    char pattern[512];
    snprintf(pattern, sizeof pattern, "%s/run2*", folder);
    glob_t found;
    struct error error;
    bool exists = glob(pattern, 0, NULL, &found) == 0;
    require(file_read_all(exists ? found.gl_pathv[0] : victim->path, MAX_LIST_MIB,
                          &victim->sibling_bytes, &error));
    globfree(&found);
    victim->sibling = trial_input(buffer_str(&victim->sibling_bytes));
}

// False if the profile needs its binary, and this build cannot read binaries.
static bool load_binary(const char *folder) {
    char path[512];
    snprintf(path, sizeof path, "%s/prog", folder);
    if (access(path, F_OK) != 0)
        return true;
    struct error error;
    struct correlator *correlator = trial_instr_options.correlator = correlator_create();
    if (correlator_add_object(correlator, path,
                              strstr(folder, "binary") ? CORRELATE_BINARY : CORRELATE_DEBUG_INFO,
                              &error))
        return true;
    require(error.kind == ERROR_UNSUPPORTED);
    return false;
}

static struct verdict try_copy(struct victim *victim, struct str bytes) {
    // A block of exactly this size, so that a sanitizer sees any read past its end.
    char *exact = array_allocate(bytes.size, 1);
    require(exact);
    struct input input =
        trial_input((struct str){memcpy(exact, bytes.data, bytes.size), bytes.size});
    struct verdict verdict = trial_round_trip(&victim->options, input);

    struct merge_options options = victim->options;
    options.threads = victim->tried % THREADED_EVERY ? 1 : 3;
    if (victim->tried % AS_FILE_EVERY == 0)
        input = (struct input){trial_file(bytes), .weight = 1};
    trial_in_company(&options, input, verdict, victim->sibling, &victim->sibling_alone);
    free(exact);
    victim->tried++;
    victim->refused += verdict.status == INPUT_BAD;
    return verdict;
}

// Text has no mark for its end. A raw file may end before its values or between two profiles.
static bool may_end_at(struct str whole, size_t size, const struct verdict *verdict) {
    const struct format *format = format_detect(whole);
    return format == &FORMAT_TEXT ||
           (format == &FORMAT_RAW &&
            (verdict->lacks_values || format_detect(str_skip(whole, size)) == &FORMAT_RAW));
}

static void cut(struct victim *victim, size_t size) {
    snprintf(trial_subject, sizeof trial_subject, "of %s cut to %zu bytes", victim->path, size);
    struct str whole = buffer_str(&victim->bytes);
    struct verdict verdict = try_copy(victim, (struct str){whole.data, size});
    require(verdict.status != INPUT_OK || may_end_at(whole, size, &verdict));
    require(verdict.status != INPUT_BAD || strstr(verdict.reason, "offset ") ||
            strstr(verdict.reason, "line ") || format_detect(whole) == &FORMAT_TEXT);
}

// A length that is off by one, a huge one, and a hole.
static void change(struct victim *victim, size_t at) {
    char *byte = &victim->bytes.data[at], original = *byte;
    const char values[] = {(char)(original ^ 1), (char)~original, 0};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        *byte = values[i];
        snprintf(trial_subject, sizeof trial_subject, "of %s with %d at offset %zu", victim->path,
                 (uint8_t)*byte, at);
        if (*byte != original)
            try_copy(victim, buffer_str(&victim->bytes));
    }
    *byte = original;
}

static void damage(const char *path, size_t first, size_t stride) {
    struct victim victim = {path, .options = trial_options()};
    struct error error;
    char folder[256];
    snprintf(folder, sizeof folder, "%.*s", (int)(strrchr(path, '/') - path), path);
    snprintf(trial_subject, sizeof trial_subject, "of %s", path);
    require(file_read_all(path, MAX_LIST_MIB, &victim.bytes, &error));
    load_sibling(&victim, folder);
    if (load_binary(folder)) {
        victim.sibling_alone = trial_merge(&victim.options, &victim.sibling, 1);
        require(victim.sibling_alone.verdicts[0].status == INPUT_OK);
        for (size_t at = first % MIN(stride, victim.bytes.size); at < victim.bytes.size;
             at += stride) {
            cut(&victim, at);
            change(&victim, at);
        }
        require(victim.refused > 0);
        printf("ok - %s: %zu copies, %zu refused\n", path, victim.tried, victim.refused);
    }
    correlator_destroy(trial_instr_options.correlator);
    trial_instr_options.correlator = NULL;
    buffer_free(&victim.sibling_alone.output);
    buffer_free(&victim.sibling_bytes);
    buffer_free(&victim.bytes);
}

int main(int argc, char **argv) {
    const char *testdata = getenv("PROFMERGE_TESTDATA");
    uint64_t stride;
    require(testdata && chdir(testdata) == 0);
    require(argc > 2 && parse_decimal(str_from(argv[1]), &stride) && stride);
    for (int i = 2; i < argc; i++) {
        glob_t found;
        require(glob(argv[i], 0, NULL, &found) == 0);
        // Files of one format are alike, so each starts at another byte.
        for (size_t file = 0; file < found.gl_pathc; file++)
            damage(found.gl_pathv[file], file, (size_t)stride);
        globfree(&found);
    }
    return EXIT_SUCCESS;
}
