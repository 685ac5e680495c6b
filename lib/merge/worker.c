#include "merge/worker.h"

void *worker_context(struct worker *worker, size_t family) {
    if (!worker->contexts[family])
        worker->contexts[family] =
            FAMILIES[family]->context_create(worker->shared[family], worker->is_for_old_content);
    return worker->contexts[family];
}

// Many inputs have the same binary ids or the same fault, so each text is kept once.
static bool keep(struct worker *worker, struct str *text) {
    uint32_t id;
    if (!text->size)
        *text = STR("");
    else if (strset_add(&worker->texts, *text, &id))
        *text = worker->texts.strings.items[id];
    else
        return false;
    return true;
}

static bool stage(struct worker *worker, struct input *input, size_t *family, struct error *error) {
    struct profile_file *file = &worker->file;
    if (!(input->memory.data ? profile_file_open_memory(file, input->memory, error)
                             : profile_file_open(file, input_location(input),
                                                 input->is_regular_file ? input->size : 0, error)))
        return false;
    worker->stats.files++;
    worker->stats.bytes += file->source.size;
    input->facts.format = file->format;
    if (file->format == &FORMAT_EMPTY)
        return true;
    *family = family_for(worker->options->only, file->format);
    void *context = worker_context(worker, *family);
    return context ? FAMILIES[*family]->read(context, file, &input->facts, &worker->stats, error)
                   : fail_memory(error);
}

// Any file of comments and blank lines would pass for a text profile, be it a README or a header.
static bool says_nothing(const struct input_facts *facts) {
    return facts->format == &FORMAT_EMPTY ||
           (facts->format->is_text && !facts->has_records && !facts->has_header);
}

bool worker_add(struct worker *worker, struct input *input, uint32_t index, struct error *error) {
    if (input->status != INPUT_UNREAD)
        return true;
    size_t family = 0;
    input->facts = (struct input_facts){0};
    bool is_sound = stage(worker, input, &family, error);
    source_close(&worker->file.source);
    struct str *flaw = &input->facts.flaw;
    if (is_sound && flaw->size && !worker->options->takes_flawed_inputs)
        is_sound = fail(error, ERROR_DAMAGED, "%s", flaw->data);
    if (!is_sound && error->kind == ERROR_RESOURCES) {
        input->facts = (struct input_facts){0};
        error_prefix(error, input->path);
        return false;
    }
    struct str reason = is_sound ? STR("") : str_from(error->text);
    bool counts = is_sound && !says_nothing(&input->facts);
    if (!counts)
        input->facts.build_ids.size = 0;
    if (!keep(worker, &reason) || !keep(worker, flaw) || !keep(worker, &input->facts.build_ids) ||
        (counts && !worker->options->only_checks &&
         !FAMILIES[family]->commit(worker->contexts[family], index, input->weight))) {
        input->facts = (struct input_facts){0};
        return fail_memory(error);
    }
    input->reason = is_sound ? NULL : reason.data;
    input->reason_kind = is_sound ? ERROR_NONE : error->kind;
    input->remedy = is_sound ? REMEDY_NONE : error->remedy;
    input->status = counts ? INPUT_OK : is_sound ? INPUT_EMPTY : INPUT_BAD;
    if (worker->options->on_input)
        worker->options->on_input(worker->options->on_input_argument, input);
    return true;
}

static void drop_context(struct worker *worker, size_t family) {
    if (worker->contexts[family])
        FAMILIES[family]->context_destroy(worker->contexts[family]);
    worker->contexts[family] = NULL;
}

bool worker_combine(struct worker *into, struct worker *from) {
    for (size_t family = 0; family < FAMILY_COUNT; family++) {
        void **kept = &into->contexts[family], **other = &from->contexts[family];
        if (!*kept) {
            *kept = *other;
            *other = NULL;
        }
        if (*other && !FAMILIES[family]->combine(*kept, *other))
            return false;
        drop_context(from, family);
    }
    source_free(&from->file.source);
    return true;
}

bool worker_set_aside(struct worker *group, struct worker *const *others, size_t count) {
    for (size_t family = 0; family < FAMILY_COUNT; family++) {
        for (size_t i = 0; i < count; i++) {
            void *from = others[i]->contexts[family];
            if (from && !(worker_context(group, family) &&
                          FAMILIES[family]->combine(group->contexts[family], from)))
                return false;
        }
        if (group->contexts[family] && !FAMILIES[family]->set_aside(group->contexts[family]))
            return false;
    }
    return true;
}

void worker_free(struct worker *worker) {
    for (size_t family = 0; family < FAMILY_COUNT; family++)
        drop_context(worker, family);
    source_free(&worker->file.source);
    strset_free(&worker->texts);
}
