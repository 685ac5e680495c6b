#include "formats/instr/formats.h"

#include "base/numbers.h"
#include "io/lines.h"

// A function's name can be anything, but its hash follows. Text that fits nothing else comes here
// too, so that the reader can say what is wrong with it.
static enum text_fit fit_text(struct str start) {
    struct lines lines = lines_over(start);
    struct str name, line;
    uint64_t hash;
    return !lines_next(&lines, &name) || (lines_next(&lines, &line) && parse_any_base(line, &hash))
               ? FIT_CERTAIN
               : FIT_UNLESS_FOREIGN;
}

static bool text_opens_well(struct str start, bool if_too_short) {
    struct lines lines = lines_over(start);
    struct str line;
    uint64_t hash;
    if (lines_find_nul(&lines))
        return false;
    while (lines_next(&lines, &line) && line.data[0] == ':')
        continue;
    // The last line may be cut.
    return !lines_next(&lines, &line) || !lines.rest.size ? if_too_short
                                                          : parse_any_base(line, &hash);
}

static enum text_fit fit_memprof_yaml(struct str start) {
    struct lines lines = lines_over(start);
    struct str line;
    bool fits = lines_next(&lines, &line) && str_starts_with(line, STR("---")) &&
                lines_next(&lines, &line) &&
                (str_starts_with(line, STR("HeapProfileRecords")) ||
                 str_starts_with(line, STR("DataAccessProfiles")));
    return fits ? FIT_LIKELY : FIT_NONE;
}

const struct format FORMAT_RAW = {
    .name = "raw",
    .family = &instr_family,
    .magics = (const struct str[]){MAGIC("\x81rforpl\xff"),
                                   MAGIC("\x81Rforpl\xff"),
                                   MAGIC("\xfflprofr\x81"),
                                   MAGIC("\xfflprofR\x81"),
                                   {0}},
    .is_written_by_programs = true,
};

const struct format FORMAT_INDEXED = {
    .name = "indexed",
    .family = &instr_family,
    .magics = (const struct str[]){MAGIC("\xfflprofi\x81"), {0}},
};

const struct format FORMAT_TEXT = {
    .name = "text",
    .family = &instr_family,
    .fit_text = fit_text,
    .opens_well = text_opens_well,
    .is_text = true,
};

static const struct format FORMAT_MEMPROF = {
    .name = "MemProf",
    .family = &instr_family,
    .magics = (const struct str[]){MAGIC("\x81rforpm\xff"), {0}},
    .fit_text = fit_memprof_yaml,
    .is_unsupported = true,
};

static const struct format FORMAT_CONTEXTUAL = {
    .name = "contextual",
    .family = &instr_family,
    .magics = (const struct str[]){MAGIC("CTXP\x01"), {0}},
    .is_unsupported = true,
};

const struct format *const INSTR_FORMATS[] = {&FORMAT_RAW,     &FORMAT_INDEXED,    &FORMAT_TEXT,
                                              &FORMAT_MEMPROF, &FORMAT_CONTEXTUAL, NULL};
