// Tells the format of an object file, and hands it to the reader for that.
#include "object/elf.h"
#include "os/os.h"

#include <errno.h>

static bool refuse_foreign(int fd, struct error *error) {
    char magic[4] = {0};
    if (os_read_at(fd, magic, sizeof magic, 0) < 0)
        return errno == EISDIR ? fail(error, ERROR_UNSUPPORTED,
                                      UNABLE_TO_CORRELATE "this is a directory; Mach-O .dSYM "
                                                          "bundles are not supported, only ELF")
                               : fail_system(error, errno, NULL);
    if (memcmp(magic, "\177ELF", 4) == 0)
        return true;
    uint32_t word = load_le32(magic);
    bool is_mach_o = (word | 1) == 0xfeedfacf || (__builtin_bswap32(word) | 1) == 0xfeedfacf ||
                     __builtin_bswap32(word) == 0xcafebabe;
    if (is_mach_o || memcmp(magic, "MZ", 2) == 0)
        return fail(error, ERROR_UNSUPPORTED,
                    UNABLE_TO_CORRELATE "%s binaries are not supported, only ELF",
                    is_mach_o ? "Mach-O" : "PE");
    return fail(error, ERROR_DAMAGED, UNABLE_TO_CORRELATE "not an object file");
}

bool object_load(struct object_file *object, const char *path, enum correlation correlation,
                 struct error *error) {
    object->path = arena_copy(&object->storage, str_from(path));
    if (!object->path)
        return fail_memory(error);
    int fd = os_open(path, OS_READ);
    if (fd < 0)
        return fail_system(error, errno, path);
    // Where libelf and libdw run out of memory they often just find nothing, and only errno tells.
    errno = 0;
    bool ok = refuse_foreign(fd, error) && object_read_elf(object, fd, correlation, error);
    ok = errno == ENOMEM ? fail_memory(error) : ok;
    os_close(fd);
    if (!ok)
        error_prefix(error, path);
    return ok;
}
