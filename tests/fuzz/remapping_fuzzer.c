#include "fuzz.h"

// Renaming can make these meet, with equal and with unequal shapes.
#define PROFILE ":ir\na\n1\n2\n3\n4\nb\n1\n2\n5\n6\nc\n1\n1\n7\n1\n0\n1\n1\na:7\nd\n2\n1\n8\n"

static void read_back(const struct remapping *remapping) {
    struct buffer text = {0};
    // Indented, or a name that starts like a byte-order mark would lose it.
    for (size_t i = 0; i < remapping->new_names.count; i++)
        buffer_printf(&text, " %s %s\n", remapping->old_names.strings.items[i].data,
                      remapping->new_names.items[i].name.data);
    struct remapping again = {0};
    struct error error;
    require(remapping_load(&again, trial_file(buffer_str(&text)), &error));
    require(again.new_names.count == remapping->new_names.count);
    VEC_FOR (old, &remapping->old_names.strings) {
        const struct renamed *renamed = remapping_find(&again, *old);
        require(renamed && str_equal(renamed->name, remapping_find(remapping, *old)->name));
    }
    remapping_free(&again);
    buffer_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct remapping remapping = {0};
    struct error error;
    if (remapping_load(&remapping, trial_file((struct str){(const char *)data, size}), &error)) {
        read_back(&remapping);
        struct merge_options options = trial_options();
        options.request.remapping = &remapping;
        require(trial_round_trip(&options, trial_input(STR(PROFILE))).status == INPUT_OK);
    }
    remapping_free(&remapping);
    return 0;
}
