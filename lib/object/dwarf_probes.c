#include "object/dwarf_probes.h"

#include "profile/name_hash.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <gelf.h>
#include <inttypes.h>

enum { TAG_LLVM_ANNOTATION = 0x6000, MAX_NESTING = 512 };

static bool dwarf_failed(struct error *error) {
    return fail(error, ERROR_DAMAGED, UNABLE_TO_CORRELATE "%s", dwarf_errmsg(-1));
}

// libdw 0.188 gives strings without seeing that they end. These two see to it: the first for those
// in sections of their own, the second for those within an entry.
static bool check_string_sections(Dwarf *dwarf, struct error *error) {
    Elf *elf = dwarf_getelf(dwarf);
    size_t names;
    if (!elf || elf_getshdrstrndx(elf, &names) != 0)
        return true;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (!name || strstr(name, "_offsets") ||
            !(strstr(name, "debug_str") || strstr(name, "debug_line_str")))
            continue;
        const Elf_Data *data = elf_getdata(section, NULL);
        if (data && data->d_buf && data->d_size && ((const char *)data->d_buf)[data->d_size - 1])
            return fail(error, ERROR_DAMAGED,
                        UNABLE_TO_CORRELATE "the last string of %s has no end", name);
    }
    return true;
}

static const char *string_of(Dwarf_Attribute *attribute) {
    const char *text = dwarf_formstring(attribute);
    if (!text || dwarf_whatform(attribute) != DW_FORM_string)
        return text;
    Dwarf_Die within_unit;
    for (char *at = (char *)text;
         dwarf_die_addr_die(dwarf_cu_getdwarf(attribute->cu), at, &within_unit); at++)
        if (!*at)
            return text;
    return NULL;
}

static const char *string_attribute(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    return string_of(dwarf_attr_integrate(die, name, &attribute));
}

static bool read_address(Dwarf_Die *variable, uint64_t *address) {
    Dwarf_Attribute location, entry;
    Dwarf_Op *operations;
    size_t count;
    if (!dwarf_attr(variable, DW_AT_location, &location) ||
        dwarf_getlocation(&location, &operations, &count) != 0 || !count)
        return false;
    *address = operations->number;
    if (operations->atom == DW_OP_addr)
        return true;
    return (operations->atom == DW_OP_addrx || operations->atom == DW_OP_GNU_addr_index) &&
           dwarf_getlocation_attr(&location, operations, &entry) == 0 &&
           dwarf_formaddr(&entry, address) == 0;
}

// Says whether the name, the hash and the number of counters are there.
static bool read_annotations(Dwarf_Die *variable, struct probe *probe) {
    bool has_hash = false;
    Dwarf_Word counters = 0, bits = 0;
    Dwarf_Die child;
    for (int end = dwarf_child(variable, &child); !end; end = dwarf_siblingof(&child, &child)) {
        Dwarf_Attribute value;
        const char *key =
            dwarf_tag(&child) == TAG_LLVM_ANNOTATION ? string_attribute(&child, DW_AT_name) : NULL;
        if (!key || !dwarf_attr(&child, DW_AT_const_value, &value))
            continue;
        const char *name = strcmp(key, "Function Name") == 0 ? string_of(&value) : NULL;
        if (name)
            probe->name = str_from(name);
        else if (strcmp(key, "CFG Hash") == 0)
            has_hash = dwarf_formudata(&value, &probe->hash) == 0;
        else if (strcmp(key, "Num Counters") == 0)
            dwarf_formudata(&value, &counters);
        else if (strcmp(key, "Num BitmapBits") == 0)
            dwarf_formudata(&value, &bits);
    }
    probe->counters = counters <= UINT32_MAX ? (uint32_t)counters : 0;
    probe->bitmap_size = bits <= UINT32_MAX ? (uint32_t)((bits + 7) / 8) : 0;
    return probe->name.size && has_hash && probe->counters;
}

// What is left of a path inside `directory`, which may be NULL; any other path as it is.
static const char *within(const char *path, const char *directory) {
    size_t size = directory ? strlen(directory) : 0;
    return size && strncmp(path, directory, size) == 0 && path[size] == '/' ? path + size + 1
                                                                            : path;
}

// Not dwarf_decl_file: in libdw 0.188, that fails an assertion on a split unit.
static const char *declared_file(Dwarf_Die *die) {
    Dwarf_Attribute attribute;
    Dwarf_Word index;
    Dwarf_Die unit;
    Dwarf_Half version;
    Dwarf_Files *files;
    size_t count;
    if (dwarf_formudata(dwarf_attr_integrate(die, DW_AT_decl_file, &attribute), &index) != 0 ||
        !dwarf_cu_die(attribute.cu, &unit, &version, NULL, NULL, NULL, NULL, NULL) ||
        dwarf_getsrcfiles(&unit, &files, &count) != 0)
        return NULL;
    // Before DWARF 5, files count from 1.
    bool is_listed = index < count && (index || version >= 5);
    const char *path = is_listed ? dwarf_filesrc(files, (size_t)index, NULL, NULL) : NULL;
    return path ? within(path, string_attribute(&unit, DW_AT_comp_dir)) : NULL;
}

// Leaves NULL as it is.
static bool keep_text(struct object_file *object, const char **text) {
    return !*text || (*text = arena_copy(&object->storage, str_from(*text)));
}

static bool complain(struct object_file *object, const char *what, const struct probe *probe) {
    struct buffer text = {0};
    buffer_printf(&text, "%s for function %s", what, probe->name.data);
    const char *kept = text.failed ? NULL : arena_copy(&object->storage, buffer_str(&text));
    buffer_free(&text);
    return kept && vec_push(&object->complaints, kept);
}

static bool read_declaration(struct object_file *object, Dwarf_Die *function, struct probe *probe) {
    int line = 0;
    dwarf_decl_line(function, &line);
    probe->line = (uint32_t)line;
    probe->file = declared_file(function);
    probe->linkage_name = string_attribute(function, DW_AT_linkage_name);
    if (!probe->linkage_name)
        probe->linkage_name = string_attribute(function, DW_AT_name);
    return keep_text(object, &probe->file) && keep_text(object, &probe->linkage_name);
}

static bool add_probe(struct object_file *object, Dwarf_Die *function, Dwarf_Die *variable) {
    struct probe probe = {.name = STR("")};
    if (!read_annotations(variable, &probe) || !read_address(variable, &probe.counters_address))
        return complain(object, "Incomplete DIE", &probe);
    if (probe.counters_address - object->counters.address >= object->counters.size) {
        // The linker points the descriptions of the copies that it discarded at 0 or at -1.
        bool is_discarded =
            probe.counters_address == 0 || (uint32_t)probe.counters_address >= UINT32_MAX - 1;
        return is_discarded || complain(object, "CounterPtr out of range", &probe);
    }
    return keep_text(object, &probe.name.data) &&
           (!object->wants_declarations || read_declaration(object, function, &probe)) &&
           vec_push(&object->probes, probe);
}

// Those within one function. Only their names and bitmaps are set.
typedef VEC(struct probe) bitmap_vec;

static bool add_variable(struct object_file *object, Dwarf_Die *function, Dwarf_Die *variable,
                         bitmap_vec *bitmaps) {
    const char *name = string_attribute(variable, DW_AT_name);
    if (name && str_starts_with(str_from(name), STR("__profc_")))
        return add_probe(object, function, variable);
    if (!name || !str_starts_with(str_from(name), STR("__profbm_")))
        return true;
    struct probe bitmap = {.name = STR("")};
    read_annotations(variable, &bitmap);
    if (!bitmap.bitmap_size || !read_address(variable, &bitmap.bitmap_address))
        return complain(object, "Incomplete DIE", &bitmap);
    bool is_discarded = bitmap.bitmap_address - object->bitmaps.address >= object->bitmaps.size;
    return is_discarded || vec_push(bitmaps, bitmap);
}

static void attach_bitmaps(struct object_file *object, size_t first_probe,
                           const bitmap_vec *bitmaps) {
    VEC_FOR (bitmap, bitmaps) {
        for (size_t i = first_probe; i < object->probes.count; i++) {
            struct probe *probe = &object->probes.items[i];
            if (str_equal(probe->name, bitmap->name)) {
                probe->bitmap_address = bitmap->bitmap_address;
                probe->bitmap_size = bitmap->bitmap_size;
            }
        }
    }
}

// Moves to the next sibling, with the results of dwarf_siblingof: after the last, `addr` is that of
// the null entry which ends the list, or NULL. `children_end` is the same for the entry's children,
// if they were visited. libdw would scan them again at every level: a quarter of a small merge.
static int step(Dwarf_Die *die, char *children_end) {
    Dwarf_Die current = *die;
    if (!children_end)
        return dwarf_siblingof(&current, die);
    if (!dwarf_die_addr_die(dwarf_cu_getdwarf(current.cu), children_end + 1, die) ||
        die->cu != current.cu)
        die->addr = NULL;
    return !die->addr || !*(const char *)die->addr;
}

static bool search(struct object_file *object, Dwarf_Die *parent, unsigned depth,
                   char **children_end, struct error *error) {
    if (depth > MAX_NESTING)
        return fail(error, ERROR_DAMAGED, UNABLE_TO_CORRELATE "the debug info nests too deeply");
    int tag = dwarf_tag(parent);
    if (tag == DW_TAG_enumeration_type || tag == DW_TAG_subroutine_type ||
        tag == DW_TAG_array_type || tag == DW_TAG_GNU_template_parameter_pack ||
        tag == DW_TAG_call_site)
        return true;
    Dwarf_Die child;
    bitmap_vec bitmaps = {0};
    size_t first_probe = object->probes.count;
    bool ok = true;
    int status = dwarf_child(parent, &child);
    while (ok && status == 0) {
        char *end = NULL;
        if (dwarf_haschildren(&child) > 0)
            ok = tag == DW_TAG_subprogram && dwarf_tag(&child) == DW_TAG_variable
                     ? add_variable(object, parent, &child, &bitmaps) || fail_memory(error)
                     : search(object, &child, depth + 1, &end, error);
        status = step(&child, end);
        *children_end = child.addr;
    }
    attach_bitmaps(object, first_probe, &bitmaps);
    vec_free(&bitmaps);
    return ok && (status > 0 || dwarf_failed(error));
}

static bool search_units(struct object_file *object, Dwarf *dwarf, struct error *error) {
    Dwarf_CU *unit = NULL;
    Dwarf_Die root, split_root;
    uint8_t type;
    int status;
    while ((status = dwarf_get_units(dwarf, unit, &unit, NULL, &type, &root, &split_root)) == 0) {
        if (type == DW_UT_skeleton) {
            // Whether it describes any counters shows only in a profile.
            object->lacks_units |= !split_root.addr;
            if (!split_root.addr)
                continue;
            if (!check_string_sections(dwarf_cu_getdwarf(split_root.cu), error))
                return false;
            root = split_root;
        }
        char *end;
        if (!search(object, &root, 0, &end, error))
            return false;
    }
    return status > 0 || dwarf_failed(error);
}

static void hash_names(struct object_file *object) {
    enum { GROUP = 256 };
    struct str names[GROUP];
    uint64_t hashes[GROUP];
    for (size_t first = 0; first < object->probes.count; first += GROUP) {
        struct probe *probes = object->probes.items + first;
        size_t count = MIN(GROUP, object->probes.count - first);
        for (size_t i = 0; i < count; i++)
            names[i] = probes[i].name;
        name_hash_many(names, count, hashes);
        for (size_t i = 0; i < count; i++)
            probes[i].name_hash = hashes[i];
    }
}

bool object_read_probes(struct object_file *object, Elf *elf, struct error *error) {
    Dwarf *dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    bool ok = dwarf ? check_string_sections(dwarf, error) &&
                          check_string_sections(dwarf_getalt(dwarf), error) &&
                          search_units(object, dwarf, error)
                    : dwarf_failed(error);
    dwarf_end(dwarf);
    hash_names(object);
    return ok &&
           (object->probes.count ||
            fail(error, ERROR_DAMAGED, UNABLE_TO_CORRELATE "%s",
                 object->lacks_units ? MISSING_UNITS
                                     : "could not find any profile data metadata in debug info"));
}
