#include "object/elf.h"

#include "object/dwarf_probes.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <gelf.h>

static bool elf_failed(struct error *error) {
    return fail(error, ERROR_DAMAGED, UNABLE_TO_CORRELATE "%s", elf_errmsg(-1));
}

static bool copy_section(struct object_file *object, Elf_Scn *section, const GElf_Shdr *header,
                         struct str *contents, struct error *error) {
    if (header->sh_flags & SHF_COMPRESSED && elf_compress(section, 0, 0) < 0)
        return elf_failed(error);
    Elf_Data *data = elf_getdata(section, NULL);
    if (!data)
        return elf_failed(error);
    struct str bytes = {data->d_buf, data->d_buf ? data->d_size : 0};
    *contents = (struct str){arena_copy(&object->storage, bytes), bytes.size};
    return contents->data || fail_memory(error);
}

// libdw would pass over such a section, and report that there is no debug info.
static bool check_compression(Elf_Scn *section, const char *name, struct error *error) {
    enum { COMPRESSED_WITH_ZSTD = 2 };
    GElf_Chdr header;
    return !str_starts_with(str_from(name), STR(".debug_")) || !gelf_getchdr(section, &header) ||
           header.ch_type != COMPRESSED_WITH_ZSTD || elf_compress(section, 0, 0) >= 0 ||
           fail(error, ERROR_UNSUPPORTED,
                UNABLE_TO_CORRELATE "this libelf cannot unpack debug info that is compressed with "
                                    "zstd: use objcopy --decompress-debug-sections");
}

static bool read_sections(struct object_file *object, Elf *elf, bool wants_records,
                          struct error *error) {
    size_t names;
    if (elf_getshdrstrndx(elf, &names) != 0)
        return elf_failed(error);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (!name)
            return elf_failed(error);
        if (!wants_records && header.sh_flags & SHF_COMPRESSED &&
            !check_compression(section, name, error))
            return false;
        struct object_section place = {header.sh_addr, header.sh_size};
        if (strcmp(name, "__llvm_prf_cnts") == 0)
            object->counters = place;
        if (strcmp(name, "__llvm_prf_bits") == 0)
            object->bitmaps = place;
        struct str *contents = strcmp(name, "__llvm_covdata") == 0    ? &object->records
                               : strcmp(name, "__llvm_covnames") == 0 ? &object->names
                                                                      : NULL;
        if (wants_records && contents && !copy_section(object, section, &header, contents, error))
            return false;
    }
    const char *missing = !object->counters.size                   ? "__llvm_prf_cnts"
                          : wants_records && !object->records.size ? "__llvm_covdata"
                          : wants_records && !object->names.size   ? "__llvm_covnames"
                                                                   : NULL;
    return !missing ||
           fail(error, ERROR_DAMAGED, UNABLE_TO_CORRELATE "could not find section (%s)", missing);
}

bool object_read_elf(struct object_file *object, int fd, enum correlation correlation,
                     struct error *error) {
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
    if (!elf)
        return elf_failed(error);
    const void *id = NULL;
    ptrdiff_t id_size = dwelf_elf_gnu_build_id(elf, &id);
    struct str build_id = {id, id_size > 0 ? (size_t)id_size : 0};
    object->build_id = (struct str){arena_copy(&object->storage, build_id), build_id.size};
    bool ok = ((object->build_id.data && errno != ENOMEM) || fail_memory(error)) &&
              read_sections(object, elf, correlation == CORRELATE_BINARY, error) &&
              (correlation == CORRELATE_BINARY || object_read_probes(object, elf, error));
    elf_end(elf);
    return ok;
}
