#include "tools/inspect/binary.h"

#include <elf.h>
#include <string.h>

#if defined(__aarch64__)
enum { OWN_MACHINE = EM_AARCH64 };
#else
enum { OWN_MACHINE = EM_X86_64 };
#endif

static bool take_part(struct bytes file, uint64_t offset, uint64_t size, struct bytes *part)
{
    if (offset > file.size || size > file.size - offset)
        return false;
    *part = (struct bytes){file.data + offset, size};
    return true;
}

/* A copy, as the table may be misaligned. False past its end. */
static bool take_entry(struct bytes table, size_t index, void *entry, size_t size)
{
    if (index >= table.size / size)
        return false;
    memcpy(entry, table.data + index * size, size);
    return true;
}

static bool is_terminated(struct bytes strings)
{
    return strings.size > 0 && strings.data[strings.size - 1] == '\0';
}

static void read_dynamic(struct bytes table, struct binary *binary)
{
    Elf64_Dyn entry;
    for (size_t i = 0; take_entry(table, i, &entry, sizeof entry) && entry.d_tag != DT_NULL; i++) {
        binary->has_auditor |= entry.d_tag == DT_AUDIT || entry.d_tag == DT_DEPAUDIT;
        binary->is_program |= entry.d_tag == DT_FLAGS_1 && entry.d_un.d_val & DF_1_PIE;
        /* Old linkers set no flag, but give only programs this. */
        binary->is_program |= entry.d_tag == DT_DEBUG;
    }
}

static enum binary_status read_segments(struct bytes file, const Elf64_Ehdr *header,
                                        struct binary *binary)
{
    struct bytes table, part;
    Elf64_Phdr segment;
    if (header->e_phentsize != sizeof segment)
        return BINARY_DAMAGED;
    if (!take_part(file, header->e_phoff, header->e_phnum * sizeof segment, &table))
        return BINARY_TRUNCATED;
    for (size_t i = 0; take_entry(table, i, &segment, sizeof segment); i++) {
        if (segment.p_filesz == 0)
            continue;
        if (!take_part(file, segment.p_offset, segment.p_filesz, &part))
            return BINARY_TRUNCATED;
        if (segment.p_type == PT_INTERP && !is_terminated(part))
            return BINARY_DAMAGED;
        if (segment.p_type == PT_INTERP)
            binary->loader = part.data;
        if (segment.p_type == PT_DYNAMIC)
            read_dynamic(part, binary);
        if (segment.p_type == PT_LOAD && segment.p_offset + part.size > binary->loaded_size)
            binary->loaded_size = segment.p_offset + part.size;
    }
    return binary->loaded_size > 0 ? BINARY_OK : BINARY_DAMAGED;
}

static bool visit_symbols(struct bytes table, struct bytes names, bool is_dynamic,
                          symbol_visitor *visit, void *context)
{
    Elf64_Sym symbol;
    for (size_t i = 0; take_entry(table, i, &symbol, sizeof symbol); i++) {
        if (symbol.st_name >= names.size)
            return false;
        const char *name = names.data + symbol.st_name;
        if (symbol.st_shndx != SHN_UNDEF)
            visit(name, is_dynamic ? SYMBOL_EXPORTED : SYMBOL_DEFINED, context);
        else if (is_dynamic)
            visit(name, SYMBOL_IMPORTED, context);
    }
    return true;
}

static enum binary_status read_sections(struct bytes file, const Elf64_Ehdr *header,
                                        symbol_visitor *visit, void *context)
{
    struct bytes table, symbols, names;
    Elf64_Shdr section, strings;
    if (header->e_shentsize != sizeof section)
        return BINARY_DAMAGED;
    if (!take_part(file, header->e_shoff, header->e_shnum * sizeof section, &table))
        return BINARY_TRUNCATED;
    int tables = 0; /* one of each kind, which bounds the work */
    for (size_t i = 0; take_entry(table, i, &section, sizeof section); i++) {
        if (section.sh_type != SHT_DYNSYM && section.sh_type != SHT_SYMTAB)
            continue;
        if (++tables > 2 || !take_part(file, section.sh_offset, section.sh_size, &symbols) ||
            !take_entry(table, section.sh_link, &strings, sizeof strings) ||
            !take_part(file, strings.sh_offset, strings.sh_size, &names) || !is_terminated(names) ||
            !visit_symbols(symbols, names, section.sh_type == SHT_DYNSYM, visit, context))
            return BINARY_DAMAGED;
    }
    return BINARY_OK;
}

enum binary_status binary_read(struct bytes file, struct binary *binary, symbol_visitor *visit,
                               void *context)
{
    *binary = (struct binary){0};
    Elf64_Ehdr header;
    if (file.size < SELFMAG || memcmp(file.data, ELFMAG, SELFMAG) != 0)
        return BINARY_NOT_ELF;
    if (!take_entry(file, 0, &header, sizeof header))
        return BINARY_TRUNCATED;
    const int class = header.e_ident[EI_CLASS], order = header.e_ident[EI_DATA];
    if ((class != ELFCLASS32 && class != ELFCLASS64) ||
        (order != ELFDATA2LSB && order != ELFDATA2MSB))
        return BINARY_DAMAGED;
    if (class != ELFCLASS64 || order != ELFDATA2LSB || header.e_machine != OWN_MACHINE)
        return BINARY_FOREIGN;
    if (header.e_type == ET_REL || header.e_type == ET_CORE)
        return BINARY_NOT_LINKED;
    if (header.e_type != ET_EXEC && header.e_type != ET_DYN)
        return BINARY_DAMAGED;
    binary->is_program = header.e_type == ET_EXEC;
    binary->has_sections = header.e_shnum > 0;
    const enum binary_status status = read_segments(file, &header, binary);
    if (status != BINARY_OK || !binary->has_sections)
        return status;
    return read_sections(file, &header, visit, context);
}
