/* Reads an ELF file from memory. Nothing in it is trusted. */
#ifndef LUGE_TOOLS_INSPECT_BINARY_H
#define LUGE_TOOLS_INSPECT_BINARY_H
#include "base/text.h"
#include <stdbool.h>
#include <stddef.h>

struct bytes {
    const char *data;
    size_t size;
};

enum binary_status {
    BINARY_OK,
    BINARY_NOT_ELF,
    BINARY_FOREIGN,    /* for another processor or word size */
    BINARY_NOT_LINKED, /* an object file or a core dump */
    BINARY_TRUNCATED,
    BINARY_DAMAGED
};

enum symbol_role {
    SYMBOL_IMPORTED,
    SYMBOL_EXPORTED,
    SYMBOL_DEFINED /* by the table that `strip` removes; it may be exported too */
};

struct binary {
    bool is_program;    /* or else a shared library */
    const char *loader; /* within the file; null in a static program and in most libraries */
    bool has_auditor;   /* it names code that the loader runs even to list its libraries */
    bool has_sections;  /* without them no symbol is visited */
    size_t loaded_size; /* what comes after this is for debuggers */
};

typedef void symbol_visitor(const char *name, enum symbol_role, void *context);

enum binary_status binary_read(struct bytes file, struct binary *, symbol_visitor *, void *context);

/* The program that a file's #! line leads to, past any env. Empty if there is none. */
struct word script_interpreter(struct word file);
#endif
