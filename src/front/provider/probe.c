#include "front/provider/probe.h"

#include <stdatomic.h>
#include <stdlib.h>

_Thread_local struct probe *probe_current __attribute__((tls_model("initial-exec")));

/* Only ever grows, and without a lock, which a fork could leave held. */
static struct probe *_Atomic finished;

static const uint64_t UNSET = 0x5555555555555555;

/* An argument, with room to spare. A 64-bit 1 is also one of 32 bits. */
struct cell {
    _Alignas(double _Complex) uint64_t data[16];
    void *table;
};

/* Returns what is passed for the argument. */
static uintptr_t fill(struct cell *cell, const struct symbol *symbol, enum argument argument)
{
    const bool is_matrix = argument == ARGUMENT_A || argument == ARGUMENT_B;
    const bool has_member = is_matrix || argument == ARGUMENT_IPIV;
    *cell = (struct cell){{argument == ARGUMENT_TRANS ? 'N' : 1}, cell->data};
    if (argument == ARGUMENT_INFO)
        cell->data[0] = UNSET;
    if (is_matrix)
        scalar_store(&scalars[symbol->precision], cell->data, 1);
    if (has_member && (symbol->variant == VARIANT_BATCH || symbol->variant == VARIANT_OOP_BATCH))
        return (uintptr_t)&cell->table;
    const bool is_by_value = symbol_is_lapackes(symbol) && !has_member && argument != ARGUMENT_WORK;
    return is_by_value ? cell->data[0] : (uintptr_t)cell->data;
}

/* Returns INFO. Every argument takes one word, and those after the routine's last do no harm. */
static uint64_t call(void *function, const struct symbol *symbol)
{
    struct cell cells[MOST_ARGUMENTS];
    const uint64_t *info = &UNSET;
    const enum argument *arguments = symbol_arguments(symbol);
    uintptr_t x[MOST_ARGUMENTS + 1] = {LAYOUT_BY_COLUMNS}, *next = x + symbol_is_lapackes(symbol);
    for (int i = 0; i < MOST_ARGUMENTS && arguments[i] != ARGUMENT_NONE; i++) {
        *next++ = fill(&cells[i], symbol, arguments[i]);
        if (arguments[i] == ARGUMENT_INFO)
            info = cells[i].data;
    }
    while (next <= x + MOST_ARGUMENTS)
        *next++ = 1; /* Fortran's hidden lengths */
    typedef uintptr_t w;
    ((void (*)(w, w, w, w, w, w, w, w, w, w, w, w, w, w))function)(
        x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7], x[8], x[9], x[10], x[11], x[12], x[13]);
    return *info;
}

struct probe probe_function(void *function, const struct symbol *symbol, bool is_kept)
{
    for (const struct probe *outer = probe_current; outer; outer = outer->next)
        if (outer->function == function) /* it has come back under another name */
            return (struct probe){.comes_back = true};
    for (const struct probe *known = finished; known; known = known->next)
        if (known->function == function && symbols_match(&known->symbol, symbol))
            return *known;
    struct probe probe = {function, *symbol, .next = probe_current};
    probe_current = &probe;
    const uint64_t info = call(function, symbol);
    probe_current = probe.next;
    if (info != UNSET)
        probe.width = info >> 32 == UNSET >> 32 ? WIDTH_32 : WIDTH_64;
    struct probe *copy = is_kept ? malloc(sizeof *copy) : NULL;
    if (copy) {
        *copy = probe;
        copy->next = finished;
        while (!atomic_compare_exchange_weak(&finished, &copy->next, copy))
            continue;
    }
    return probe;
}

bool probe_catch(const struct symbol *symbol)
{
    struct probe *probe = probe_current;
    while (probe && !symbols_match(&probe->symbol, symbol))
        probe = probe->next;
    if (probe)
        probe->comes_back = true;
    return probe;
}
