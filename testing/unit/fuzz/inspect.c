/* The input is a script, a line from the loader, and a list of changes to a small ELF file: three
 * bytes give a place and its new value, and a byte left over cuts the file short. */
#include "testing/unit/fuzz/target.h"
#include "tools/inspect/binary.h"
#include "tools/inspect/libraries.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

/* clang-format off */
const char *const fuzz_pieces[] = {
    "#!", "#!/usr/bin/env ", "sh", "-u ", "A=b", " ", "\t", "\n", "\r", "/", "\tlib", " => ", " (0x",
    " => not found\n", "\1", "\2", "\3", "\4", "\5", "\7", "\14", "\21", "\31", "9", "A", "a", "\177",
    "\201", "\251", "\321", "\370", "\377", "\1\1", "\2\2", "\377\377", NULL};
/* clang-format on */

static const struct sample {
    Elf64_Ehdr header;
    Elf64_Phdr segments[3];
    Elf64_Shdr sections[2];
    Elf64_Dyn dynamic[2];
    Elf64_Sym symbols[2];
    char strings[16];
} sample = {
#define AT(member) offsetof(struct sample, member)
    .header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB},
               .e_type = ET_DYN,
               .e_machine = EM_X86_64,
               .e_phoff = AT(segments),
               .e_phentsize = sizeof(Elf64_Phdr),
               .e_phnum = 3,
               .e_shoff = AT(sections),
               .e_shentsize = sizeof(Elf64_Shdr),
               .e_shnum = 2},
    .segments = {{.p_type = PT_LOAD, .p_filesz = AT(strings)},
                 {.p_type = PT_INTERP, .p_offset = AT(strings), .p_filesz = 8},
                 {.p_type = PT_DYNAMIC, .p_offset = AT(dynamic), .p_filesz = 32}},
    .sections = {{.sh_type = SHT_DYNSYM, .sh_offset = AT(symbols), .sh_size = 48, .sh_link = 1},
                 {.sh_type = SHT_STRTAB, .sh_offset = AT(strings), .sh_size = 16}},
    .dynamic = {{DT_FLAGS_1, {DF_1_PIE}}},
    .symbols = {{.st_name = 0, .st_shndx = 1}, {.st_name = 8}},
    .strings = "/lib/ld\0dgetrf_"};

static bool lies_within(const char *string, const struct bytes *whole)
{
    const char *end = whole->data + whole->size;
    return string >= whole->data && string < end && memchr(string, 0, (size_t)(end - string));
}

static void check_symbol(const char *name, enum symbol_role role, void *file)
{
    (void)role;
    require(lies_within(name, file), "a symbol's name ends within the file");
}

static bool check_binary(const unsigned char *changes, size_t length)
{
    const size_t size =
        sizeof sample - (length % 3 == 1 ? 2UL * changes[length - 1] % sizeof sample : 0);
    char *data = memcpy(malloc(size), &sample, size);
    for (size_t i = 0; i + 2 < length; i += 3)
        data[(255U * changes[i] + changes[i + 1]) % size] = (char)(changes[i + 2] + 1);
    struct bytes file = {data, size};
    struct binary binary;
    const bool is_whole = binary_read(file, &binary, check_symbol, &file) == BINARY_OK;
    require(!binary.loader || lies_within(binary.loader, &file),
            "the loader's name ends within it");
    require(binary.loaded_size <= size, "no more is loaded than there is");
    require(!is_whole || length != 1 || size == sizeof sample, "a file cut short is refused");
    free(data);
    return is_whole;
}

static void check_script(const char *input, size_t length)
{
    const struct word name = script_interpreter((struct word){input, input + length});
    require(input <= name.begin && name.begin <= name.end &&
                name.end <= input + strcspn(input, "\n"),
            "an interpreter is part of the first line");
    require(word_is_empty(name) || strncmp(input, "#!", 2) == 0, "only a script has one");
    require(strcspn(name.begin, " \t") >= (size_t)(name.end - name.begin), "it is one word");
}

static void check_library(const char *name, bool is_found, void *input)
{
    require(strstr(input, name) != NULL, "a library's name is part of the line");
    require(is_found || strstr(input, "not found"), "only the loader says that one is missing");
}

bool fuzz_check(const char *input)
{
    check_script(input, strlen(input));
    char *line = strdup(input);
    libraries_read_line(line, check_library, (void *)input);
    free(line);
    return check_binary((const unsigned char *)input, strlen(input));
}
