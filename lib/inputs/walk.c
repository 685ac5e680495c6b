// Looks at the paths of an input list, and walks its directories.
#include "base/strset.h"
#include "inputs/list.h"
#include "inputs/marks.h"
#include "inputs/spares.h"
#include "io/companions.h"
#include "io/paths.h"
#include "os/os.h"

#include <errno.h>

enum { PATHS_PER_TASK = 256, ASSUMED_STREAM_SIZE = 4 << 20 };

struct sighting {
    struct os_file_id identity;
    enum os_file_kind kind;
    bool has_other_names;
    int failure; // an errno value
};

struct look {
    input_vec *paths;
    struct sighting *sightings;
    bool notes_links;
};

struct directory_link {
    struct input input;
    struct sighting sighting;
};

struct walker {
    struct input_list *list;
    struct expansion *expansion;
    input_vec found;
    struct strset walked;            // identities, within one named directory
    struct strset streams;           // identities of what can be read only once
    struct strset output, own_files; // identities
    const char *output_in_walk;
    // For a round.
    struct strset files;              // identities, in the order of their numbers
    VEC(struct directory_link) links; // within one named directory
};

static struct sighting look_at_path(struct input *input, bool notes_link) {
    struct os_file_info info;
    bool is_standard_input = strcmp(input->path, "-") == 0;
    bool is_found = is_standard_input ? os_file_info(OS_STANDARD_INPUT, &info)
                    : notes_link      ? os_link_info(input->path, &info)
                                      : os_path_info(input->path, &info);
    input->is_link = is_found && info.kind == OS_LINK;
    if (!is_found || (input->is_link && !os_path_info(input->path, &info)))
        return (struct sighting){.failure = errno};
    input->is_regular_file = info.kind == OS_REGULAR_FILE && !is_standard_input;
    input->size = info.kind == OS_REGULAR_FILE ? info.size : ASSUMED_STREAM_SIZE;
    return (struct sighting){info.id, .kind = is_standard_input ? OS_PIPE : info.kind,
                             .has_other_names = info.has_other_names};
}

static bool look_at_paths(void *argument, size_t task, struct error *error) {
    (void)error;
    struct look *look = argument;
    for (size_t i = task * PATHS_PER_TASK; i < MIN((task + 1) * PATHS_PER_TASK, look->paths->count);
         i++)
        look->sightings[i] = look_at_path(&look->paths->items[i], look->notes_links);
    return true;
}

// Gives an array for the caller to free, or NULL.
static struct sighting *look_at(input_vec *paths, const struct expansion *expansion,
                                struct error *error) {
    struct look look = {paths, array_allocate(paths->count, sizeof *look.sightings),
                        expansion->is_for_a_round};
    if (!look.sightings)
        (void)fail_memory(error);
    else
        pool_run(expansion->pool, (paths->count + PATHS_PER_TASK - 1) / PATHS_PER_TASK,
                 look_at_paths, &look, error);
    return look.sightings;
}

static struct str identity_key(const struct os_file_id *identity) {
    return (struct str){(const char *)identity, sizeof *identity};
}

// Notes the identity, and says through `is_new` whether this is the first time.
static bool note(struct strset *seen, const struct os_file_id *identity, bool *is_new,
                 struct error *error) {
    size_t before = seen->strings.count;
    bool ok = strset_add(seen, identity_key(identity), NULL);
    *is_new = seen->strings.count > before;
    return ok || fail_memory(error);
}

static bool is_among(const struct strset *identities, const struct sighting *sighting) {
    return identities->strings.count &&
           strset_find(identities, identity_key(&sighting->identity), NULL);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const struct input *)a)->path, ((const struct input *)b)->path);
}

static bool add_entry(struct walker *walker, const struct input *directory, const char *name,
                      input_vec *entries) {
    size_t length = strlen(directory->path), size = strlen(name) + 1;
    char *path = arena_allocate(&walker->list->paths, length + 1 + size);
    if (!path)
        return false;
    memcpy(path, directory->path, length);
    if (!os_is_separator(path[length - 1]))
        path[length++] = *OS_SEPARATOR;
    memcpy(path + length, name, size);
    return vec_push(
        entries,
        (struct input){.path = path, .weight = directory->weight, .share = directory->share});
}

static bool read_directory(struct walker *walker, const struct input *directory, input_vec *entries,
                           struct error *error) {
    struct os_directory *stream = os_directory_open(directory->path);
    if (!stream)
        return fail_system(error, errno, directory->path);
    bool ok = true;
    for (const char *name; ok && (name = os_directory_next(stream));)
        ok = name_is_of_companion(name) || add_entry(walker, directory, name, entries) ||
             fail_memory(error);
    ok = ok && (!errno || fail_system(error, errno, directory->path));
    os_directory_close(stream);
    vec_sort(entries, compare_paths);
    return ok;
}

// It may be the output's lock, which on some hosts is lost by opening and closing the file.
static bool must_stay_closed(const struct expansion *expansion, const struct input *input) {
    return (expansion->updates_output || expansion->is_for_a_round) && input->is_regular_file &&
           !input->size && name_is_of_companion(os_path_name(input->path));
}

static bool add_file(struct walker *walker, struct input input, const struct sighting *sighting,
                     struct error *error) {
    if (must_stay_closed(walker->expansion, &input)) {
        input.status = INPUT_EMPTY;
        input.facts.format = &FORMAT_EMPTY;
        return vec_push(&walker->found, input) || fail_memory(error);
    }
    bool is_numbered = walker->expansion->is_for_a_round && sighting->kind == OS_REGULAR_FILE &&
                       !is_among(&walker->output, sighting);
    if (is_numbered && !strset_add(&walker->files, identity_key(&sighting->identity), &input.file))
        return fail_memory(error);
    input.file += is_numbered;
    return vec_push(&walker->found, input) || fail_memory(error);
}

// Once the output is replaced, a hard link to it is a profile of its own, with the same runs.
static bool check_name_of_output(const struct walker *walker, const struct input *input,
                                 const struct sighting *sighting, struct error *error) {
    char real[OS_PATH_SIZE], output[OS_PATH_SIZE];
    return !walker->expansion->is_for_a_round || !sighting->has_other_names ||
           !os_real_path(input->path, real) || !os_real_path(walker->expansion->output, output) ||
           strcmp(real, output) == 0 ||
           fail(error, ERROR_USAGE,
                "%s: it is a hard link to the output, whose runs the next round would count again: "
                "take it out of the inputs",
                input->path);
}

static bool walk(struct walker *walker, const struct input *input, const struct sighting *sighting,
                 struct error *error) {
    // A dangling link, or a file that has just gone, is no input.
    if (sighting->failure)
        return sighting->failure == ENOENT || sighting->failure == ELOOP ||
               fail_system(error, sighting->failure, input->path);
    if (input->is_link && sighting->kind == OS_DIRECTORY)
        return vec_push(&walker->links, (struct directory_link){*input, *sighting}) ||
               fail_memory(error);
    bool is_new;
    if (!note(&walker->walked, &sighting->identity, &is_new, error))
        return false;
    if (is_among(&walker->output, sighting)) {
        walker->output_in_walk = input->path;
        return check_name_of_output(walker, input, sighting, error);
    }
    if (sighting->kind == OS_REGULAR_FILE && !is_among(&walker->own_files, sighting) &&
        (is_new || walker->expansion->is_for_a_round)) {
        struct input found = *input;
        found.weight = is_new ? input->weight : 0;
        return add_file(walker, found, sighting, error);
    }
    if (!is_new || sighting->kind != OS_DIRECTORY)
        return true;

    input_vec entries = {0};
    struct sighting *sightings = read_directory(walker, input, &entries, error)
                                     ? look_at(&entries, walker->expansion, error)
                                     : NULL;
    bool ok = sightings;
    for (size_t i = 0; ok && i < entries.count; i++)
        ok = walk(walker, &entries.items[i], &sightings[i], error);
    free(sightings);
    vec_free(&entries);
    return ok;
}

static bool add_unreachable(struct walker *walker, struct input input, int failure,
                            struct error *error) {
    // As where xargs hands out names that its first command has settled.
    bool was_taken =
        failure == ENOENT && walker->expansion->is_for_a_round && path_has_mark(input.path, NULL);
    bool is_excused =
        failure == ENOENT && walker->expansion->excuses_missing && path_has_directory(input.path);
    input.status = is_excused || was_taken ? INPUT_SKIPPED : INPUT_BAD;
    input.reason = was_taken    ? "a round had taken it, and has ended"
                   : is_excused ? "an earlier run of this command has merged and removed it"
                   : path_is_stray_pattern(input.path, failure)
                       ? NO_SUCH_PATTERN
                       : arena_copy(&walker->list->paths, str_from(os_error_text(failure)));
    return (input.reason && vec_push(&walker->found, input)) || fail_memory(error);
}

// Merged and not removed, the files behind them would count again in every round.
static bool add_directory_links(struct walker *walker, struct error *error) {
    VEC_FOR (link, &walker->links) {
        link->input.status = INPUT_DEFERRED;
        link->input.reason = "--remove-inputs follows no link to a directory, unless it is named";
        if (!is_among(&walker->walked, &link->sighting) && !vec_push(&walker->found, link->input))
            return fail_memory(error);
    }
    walker->links.count = 0;
    return true;
}

// One without inputs may be a shard that was lost.
static bool add_directory(struct walker *walker, struct input directory,
                          const struct sighting *sighting, struct error *error) {
    size_t before = walker->found.count;
    directory.is_link &= directory.was_matched;
    if (!walk(walker, &directory, sighting, error) || !add_directory_links(walker, error))
        return false;
    if (walker->found.count > before || walker->expansion->expects_emptied)
        return true;
    directory.is_directory = true;
    directory.size = 0;
    directory.status = INPUT_EMPTY;
    directory.reason = "the directory holds no input";
    return vec_push(&walker->found, directory) || fail_memory(error);
}

static bool add_named(struct walker *walker, const struct input *input,
                      const struct sighting *sighting, struct error *error) {
    if (!sighting->failure && sighting->kind == OS_DIRECTORY)
        return add_directory(walker, *input, sighting, error);
    if (input->was_matched)
        return walk(walker, input, sighting, error);
    if (sighting->failure)
        return add_unreachable(walker, *input, sighting->failure, error);
    bool is_new = true;
    if (sighting->kind == OS_PIPE && !note(&walker->streams, &sighting->identity, &is_new, error))
        return false;
    if (!is_new)
        return fail(error, ERROR_USAGE,
                    "%s: a pipe can be read only once: give it a weight to count it twice",
                    input->path);
    if (is_among(&walker->own_files, sighting))
        return fail(error, ERROR_USAGE, "%s: the report or manifest cannot also be an input",
                    input->path);
    bool is_output = is_among(&walker->output, sighting);
    walker->expansion->names_output |= is_output;
    if (is_output && !check_name_of_output(walker, input, sighting, error))
        return false;
    return (is_output && walker->expansion->updates_output) ||
           add_file(walker, *input, sighting, error);
}

// What was given back beside a newer file of its name is still meant by that name.
static bool add_spares(struct walker *walker, struct spares *spares, const struct input *named,
                       struct error *error) {
    uint32_t original;
    if (!spares_find(spares, named->path, &original, error))
        return false;
    for (size_t i = 0; original != NO_SPARES && i < spares->all.count; i++) {
        if (spares->all.items[i].original != original)
            continue;
        struct input spare = {arena_copy(&walker->list->paths, str_from(spares->all.items[i].path)),
                              .weight = named->weight, .share = named->share,
                              .was_named = named->was_named};
        if (!spare.path)
            return fail_memory(error);
        struct sighting sighting = look_at_path(&spare, true);
        if (sighting.kind == OS_REGULAR_FILE && !is_among(&walker->files, &sighting) &&
            !is_among(&walker->output, &sighting) && !add_file(walker, spare, &sighting, error))
            return false;
    }
    return true;
}

// Only once all inputs are found is it known which spares are among them.
static bool add_all_spares(struct walker *walker, struct error *error) {
    struct spares spares = {0};
    input_vec found = walker->found;
    walker->found = (input_vec){0};
    bool ok = vec_reserve(&walker->found, found.count) || fail_memory(error);
    VEC_FOR (input, &found)
        ok = ok && (vec_push(&walker->found, *input) || fail_memory(error)) &&
             (!(input->was_named || input->was_matched) || input->is_directory ||
              add_spares(walker, &spares, input, error));
    vec_free(&found);
    spares_free(&spares);
    return ok;
}

static bool add_given_back(struct walker *walker, struct error *error) {
    for (size_t i = 0; i < walker->expansion->given_back_count; i++) {
        struct input left = {walker->expansion->given_back[i], .weight = 1,
                             .status = INPUT_DEFERRED,
                             .reason = "a killed round had taken it, and it is none of these "
                                       "inputs: it is back now, so run the command again"};
        if (!left.path)
            continue;
        struct sighting sighting = look_at_path(&left, false);
        if (!sighting.failure && !is_among(&walker->files, &sighting) &&
            !vec_push(&walker->found, left))
            return fail_memory(error);
    }
    return true;
}

// `path` may be NULL, or name nothing.
static bool note_file(struct strset *identities, const char *path, struct error *error) {
    struct os_file_info info;
    bool is_new;
    return !path || strcmp(path, "-") == 0 || !os_path_info(path, &info) ||
           info.kind != OS_REGULAR_FILE || note(identities, &info.id, &is_new, error);
}

static bool expand(struct walker *walker, struct error *error) {
    const struct expansion *expansion = walker->expansion;
    input_vec *named = &walker->list->inputs;
    bool ok = note_file(&walker->output, expansion->output, error) &&
              (vec_reserve(&walker->found, named->count) || fail_memory(error));
    for (size_t i = 0; ok && i < expansion->own_file_count; i++)
        ok = note_file(&walker->own_files, expansion->own_files[i], error);
    struct sighting *sightings = ok ? look_at(named, expansion, error) : NULL;
    ok = sightings;
    for (size_t i = 0; ok && i < named->count; i++) {
        named->items[i].was_named = !named->items[i].was_matched;
        ok = add_named(walker, &named->items[i], &sightings[i], error);
        strset_free(&walker->walked);
    }
    free(sightings);
    ok = ok && (!expansion->is_for_a_round ||
                (add_all_spares(walker, error) && add_given_back(walker, error)));
    if (ok && walker->output_in_walk && !expansion->names_output && !expansion->updates_output)
        return fail(error, ERROR_USAGE,
                    "%s: the output is in a directory of inputs, where merging it could count runs "
                    "twice and skipping it could lose them: remove it, or name it as an input",
                    walker->output_in_walk);
    return ok;
}

bool input_list_expand(struct input_list *list, struct expansion *expansion, struct error *error) {
    struct walker walker = {list, .expansion = expansion};
    bool ok = input_list_match(list, expansion->excuses_missing, error) && expand(&walker, error);
    strset_free(&walker.streams);
    strset_free(&walker.files);
    vec_free(&walker.links);
    strset_free(&walker.output);
    strset_free(&walker.own_files);
    vec_free(ok ? &list->inputs : &walker.found);
    if (ok)
        list->inputs = walker.found;
    return ok;
}
