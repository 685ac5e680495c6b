#include "formats/instr/reader.h"

#include "formats/instr/error_texts.h"
#include "formats/instr/reader_format.h"
#include "profile/family.h"

bool instr_refuse(struct profile_file *file, struct error *error) {
    const struct format *format = file->format;
    if (!format)
        return profile_file_refuse(file, UNRECOGNIZED, REMEDY_NAME_THE_FORMAT, error);
    if (format->is_unsupported)
        return fail(error, ERROR_UNSUPPORTED, FORMAT_UNSUPPORTED, format->name);
    return fail(error, ERROR_UNSUPPORTED, "this is %s, not %s", format->family->description,
                instr_family.description);
}

// NULL if there is none.
static const struct instr_reader_format *reader_of(const struct format *format) {
    return format == &FORMAT_RAW                               ? &raw_format
           : format == &FORMAT_INDEXED                         ? &indexed_format
           : format == &FORMAT_TEXT || format == &FORMAT_EMPTY ? &text_format
                                                               : NULL;
}

static void free_state(struct instr_reader *reader) {
    if (reader->state && reader->format->free_state)
        reader->format->free_state(reader);
    free(reader->state);
    reader->state = NULL;
}

bool instr_reader_open(struct instr_reader *reader, struct profile_file *file,
                       const struct instr_reader_options *options, struct error *error) {
    reader->facts = (struct input_facts){.format = file->format};
    reader->traits = (struct instr_traits){0};
    const struct instr_reader_format *format = reader_of(file->format);
    if (!format)
        return instr_refuse(file, error);
    if (format != reader->format || options->cache != reader->options.cache)
        free_state(reader);
    reader->format = format;
    if (!reader->state && !(reader->state = calloc(1, format->state_size)))
        return fail_memory(error);

    reader->file = file;
    reader->source = &file->source;
    reader->options = *options;
    reader->version_word = reader->stated_functions = 0;
    reader->stats = (struct stats){0};
    reader->wild = (struct wild_counter){0};
    reader->batch = (struct batch){0};
    reader->next_function = 0;
    buffer_clear(&reader->vtable_names);
    buffer_clear(&reader->build_ids);
    traces_clear(&reader->traces);
    return format->open(reader, error);
}

void instr_reader_free(struct instr_reader *reader) {
    free_state(reader);
    buffer_free(&reader->vtable_names);
    buffer_free(&reader->build_ids);
    traces_free(&reader->traces);
    vec_free(&reader->functions);
    payload_free(&reader->payload);
}

bool instr_reader_note_header(struct instr_reader *reader, uint64_t version_word,
                              struct error *error) {
    reader->version_word = version_word;
    reader->facts.version = (uint32_t)version_word;
    reader->traits.flags = reader->traits.common_flags = version_word & FLAGS_CARRIED;
    return !(version_word & FLAG_MEMPROF) ||
           fail(error, ERROR_UNSUPPORTED, "it holds MemProf data, which is not supported");
}

enum read_result instr_reader_next_batch(struct instr_reader *reader, struct batch *batch,
                                         struct payload *payload, struct error *error) {
    size_t bitmap_bytes = payload->bitmaps.count;
    reader->functions.count = 0;
    *batch = (struct batch){0};
    enum read_result result = reader->format->read(reader, batch, payload, error);
    if (result == READ_FAILED)
        return result;
    if (reader->vtable_names.failed) {
        (void)fail_memory(error);
        return READ_FAILED;
    }
    if (MAX(payload->counts.count, payload->sites) > UINT32_MAX) {
        error_set(error, ERROR_UNSUPPORTED, "it passes the limit of 2^32 counters or value sites");
        return READ_FAILED;
    }
    reader->stats.records += batch->count;
    reader->facts.has_records |= batch->count > 0;
    reader->traits.has_bitmaps |= payload->bitmaps.count > bitmap_bytes;
    reader->facts.build_ids = buffer_str(&reader->build_ids);
    return result;
}

enum read_result instr_reader_next(struct instr_reader *reader, struct record *record,
                                   struct error *error) {
    struct payload *payload = &reader->payload;
    while (reader->next_function == reader->batch.count) {
        payload_clear(payload);
        reader->next_function = reader->next_value = 0;
        memset(reader->next_starts, 0, sizeof reader->next_starts);
        enum read_result result = instr_reader_next_batch(reader, &reader->batch, payload, error);
        if (result != READ_MORE)
            return result;
    }
    const struct function *function = &reader->batch.functions[reader->next_function++];
    struct record next = payload_record(payload, function, reader->next_starts);
    for (enum space space = 0; space < SPACES; space++)
        reader->next_starts[space] += shape_extent(&function->shape, space);
    size_t first = reader->next_value;
    while (reader->next_value < payload->values.count &&
           payload->values.items[reader->next_value].site < reader->next_starts[SPACE_SITES])
        reader->next_value++;
    // Field by field: copied whole, it goes through the stack and stalls on store forwarding.
    record->function = next.function;
    record->counts = next.counts;
    record->bitmap = next.bitmap;
    record->first_site = next.first_site;
    record->value_count = reader->next_value - first;
    record->values = record->value_count ? payload->values.items + first : NULL;
    return READ_MORE;
}
