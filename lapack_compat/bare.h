/* A name without an underscore may also be that of some library's own function, with any arguments.
 * So luge's function of that name only jumps, to that one or to its own body, and disturbs no
 * register or stack slot on the way. */
#ifndef LUGE_LAPACK_COMPAT_BARE_H
#define LUGE_LAPACK_COMPAT_BARE_H
#include "front/provider/symbol.h"

struct bare_name {
    struct bare_route *_Atomic routes;
    const struct symbol *symbol;
    void *body;
};

/* Where a call from that place is to go. */
__attribute__((used)) void *bare_resolve(struct bare_name *, const void *call_site);

/* It leaves the bare_name's address in a register that no call preserves, and begins with the mark
 * that branch protection asks for. */
#if defined(__x86_64__)
#define BARE_JUMP(data) "endbr64; lea " data "(%rip), %r11; jmp bare_enter"
#else
#define BARE_JUMP(data) "hint 34; adrp x17, " data "; add x17, x17, :lo12:" data "; b bare_enter"
#endif

#define EXPORT_BARE(name, symbol, body)                                                            \
    __attribute__((used)) struct bare_name bare_##name = {NULL, symbol, body};                     \
    __asm__(".pushsection .text; .p2align 4; .globl " #name "; .type " #name ", %function; " #name \
            ": .cfi_startproc; " BARE_JUMP("bare_" #name) "; .cfi_endproc; .size " #name           \
                                                          ", . - " #name "; .popsection");
#endif
