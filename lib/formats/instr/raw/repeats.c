#include "formats/instr/raw/repeats.h"

#include "base/strset.h"

// Which counter the record starts at. One that points outside its section is refused later.
static size_t first_counter(const struct raw_header *header, const char *records, size_t index) {
    const struct raw_record_format *format = &header->record;
    uint64_t pointer =
        raw_load_pointer(format, records + index * format->size + format->counters_pointer);
    uint64_t offset = raw_offset(header, index, pointer, header->counters_delta);
    return (size_t)MIN(offset, header->counters.size) / header->counter_size;
}

static bool is_ascending(const struct raw_header *header, const char *records) {
    for (size_t i = 0, least = 0; i < header->record_count; i++) {
        size_t counter = first_counter(header, records, i);
        if (counter < least)
            return false;
        least = counter + 1;
    }
    return true;
}

bool raw_repeats_find(const struct raw_header *header, const char *records, record_vec *repeats) {
    if (is_ascending(header, records))
        return true;
    const struct raw_record_format *format = &header->record;
    uint8_t *users =
        array_allocate_zeroed((size_t)header->counters.size / header->counter_size + 1, 1);
    bool ok = users;
    for (size_t i = 0; ok && i < header->record_count; i++) {
        uint8_t *count = &users[first_counter(header, records, i)];
        *count += *count < 2;
    }
    struct strset seen = {0};
    for (size_t i = 0; ok && i < header->record_count; i++) {
        size_t counter = first_counter(header, records, i), known = seen.strings.count;
        if (users[counter] < 2)
            continue;
        const char *record = records + i * format->size;
        uint64_t key[] = {load_u64(record, false), load_u64(record + 8, false), counter,
                          load_u32(record + format->counters, false)};
        ok = strset_add(&seen, (struct str){(const char *)key, sizeof key}, NULL) &&
             (seen.strings.count > known || vec_push(repeats, (uint32_t)i));
    }
    strset_free(&seen);
    free(users);
    return ok;
}
