#include "profile/foreign.h"

#include "io/lines.h"

struct mark {
    size_t offset;
    struct str bytes;
    const char *what;
};

#define MARK_AT(offset, bytes, what) \
    { offset, {bytes, sizeof(bytes) - 1}, what }
#define MARK(bytes, what) MARK_AT(0, bytes, what)

#define ARCHIVE(kind) kind " archive: unpack it, and give the profiles in it"
#define PACKED(method) "compressed with " method ": unpack it, or use gzip or zstd"
#define PROGRAM(kind) kind " program, library or object file, not the profile that it writes"
#define OF_GCOV(part) "gcov's " part ", which is not for LLVM's tools: use gcov or gcov-tool"
#define OF_BOLT "a profile of BOLT's: use merge-fdata"
#define UTF_16 "UTF-16 text: save it as UTF-8"

// Each of these has a NUL byte near its start, or else a mark that no text has.
static const struct mark WITH_NUL[] = {
    MARK_AT(257, "ustar", ARCHIVE("a tar")),
    MARK("!<arch>\n", ARCHIVE("an ar")),
    MARK("07070", ARCHIVE("a cpio")),
    MARK("MZ", PROGRAM("a PE")),
    MARK("adcg", OF_GCOV(".gcda file")),
    MARK("gcda", OF_GCOV(".gcda file")),
    MARK("oncg", OF_GCOV(".gcno file")),
    MARK("gcno", OF_GCOV(".gcno file")),
    MARK("gmon", "a profile of gprof's"),
    MARK("PERFILE2", "a recording of perf's: make a sample profile of it with llvm-profgen"),
    MARK("BC\xc0\xde", "LLVM bitcode, not the profile that it writes"),
    MARK("\x89PNG", "a PNG image"),
    MARK("SQLite format", "an SQLite database"),
};

static const struct mark NEVER_TEXT[] = {
    MARK("PK\x03\x04", ARCHIVE("a zip")),
    MARK("PK\x05\x06", ARCHIVE("a zip")),
    MARK("7z\xbc\xaf\x27\x1c", ARCHIVE("a 7z")),
    MARK("Rar!\x1a\x07", ARCHIVE("a RAR")),
    MARK("\xfd"
         "7zXZ\0",
         PACKED("xz")),
    MARK("]\0\0", PACKED("lzma")),
    MARK("LZIP\x01", PACKED("lzip")),
    MARK("\x04\x22\x4d\x18", PACKED("lz4")),
    MARK("\x89LZO\0", PACKED("lzop")),
    MARK("\x1f\x9d", PACKED("compress")),
    MARK_AT(4, "1AY&SY", PACKED("bzip2")),
    MARK("\x1f\x8b\x08", "compressed twice, the first time with gzip: unpack it"),
    MARK("\x28\xb5\x2f\xfd", "compressed twice, the first time with zstd: unpack it"),
    MARK("\x7f"
         "ELF",
         PROGRAM("an ELF")),
    MARK("\xcf\xfa\xed\xfe", PROGRAM("a Mach-O")),
    MARK("\xce\xfa\xed\xfe", PROGRAM("a Mach-O")),
    MARK("\xca\xfe\xba\xbe", PROGRAM("a Mach-O or Java")),
    MARK("\0asm", PROGRAM("a WebAssembly")),
    MARK("\0\x05\x16\x07", "the attributes that macOS keeps beside a file"),
    MARK("\0\0\0\001Bud1", "a folder's settings for the Finder of macOS"),
    MARK("\x01\xc0\xc0", "coverage data of JaCoCo's"),
    MARK_AT(1, "\xff\xff\xff\xff\xff\xbf\xc0", "coverage data of a sanitizer's: use sancov"),
    MARK("\xff\xfe", UTF_16),
    MARK("\xfe\xff", UTF_16),
};

static const struct mark TEXTS[] = {
    MARK("version https://git-lfs", "a Git LFS pointer: fetch the profile with git lfs pull"),
    MARK("TN:", "a coverage report in lcov's format"),
    MARK("SF:", "a coverage report in lcov's format"),
    MARK("mode: ", "a coverage profile of Go's"),
    MARK("boltedcollection", OF_BOLT),
    MARK("no_lbr", OF_BOLT),
    MARK("---\nheader:", OF_BOLT),
    MARK("---", "YAML"),
    MARK("inputs:", "a manifest: give it with --manifest"),
    MARK("# callgrind format", "a profile of Callgrind's"),
    MARK("#!/", "a script"),
    MARK("{", "JSON"),
    MARK("<", "XML or HTML"),
};

enum { NEAR_START = 512 };

static const char *find(const struct mark *marks, size_t count, struct str start) {
    for (const struct mark *mark = marks; mark < marks + count; mark++)
        if (start.size > mark->offset &&
            str_starts_with(str_skip(start, mark->offset), mark->bytes))
            return mark->what;
    return NULL;
}

const char *foreign_binary(struct str start) {
    start.size = MIN(start.size, NEAR_START);
    if (start.size && str_is_zeros(start))
        return "zeros where a header should be, as in a file that was made but never written";
    const char *what = start.size && memchr(start.data, '\0', start.size)
                           ? find(WITH_NUL, COUNT_OF(WITH_NUL), start)
                           : NULL;
    return what ? what : find(NEVER_TEXT, COUNT_OF(NEVER_TEXT), start);
}

// A branch is eight words, of which the first and the fourth are single digits.
static bool is_bolt_branch(struct str line) {
    size_t words = 0;
    for (; line.size; words++) {
        struct str word = text_split(&line, ' ');
        if ((words == 0 || words == 3) && (word.size != 1 || !is_digit(word.data[0])))
            return false;
    }
    return words == 8;
}

const char *foreign_text(struct str start) {
    struct lines lines = lines_over(start);
    const char *what = find(TEXTS, COUNT_OF(TEXTS), text_trim(lines.rest));
    return what ? what : is_bolt_branch(text_trim(lines_take(&lines))) ? OF_BOLT : NULL;
}
