#include "front/provider/probe.h"

#include "os/loader.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

_Thread_local struct probe *probe_current __attribute__((tls_model("initial-exec")));

atomic_int probes_running;

/* Only ever grows, and without a lock, which a fork could leave held. */
static struct probe *_Atomic finished;

static void forget_other_threads(void)
{
    probes_running = 0;
    for (const struct probe *probe = probe_current; probe; probe = probe->next)
        probes_running++;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, forget_other_threads);
}

static const uint64_t UNSET = 0x5555555555555555;

/* An argument, with room to spare. A 64-bit 1 is also one of 32 bits. */
struct cell {
    _Alignas(double _Complex) uint64_t data[16];
    void *table;
};

/* Returns what is passed for the argument. */
static union value fill(struct cell *cell, const struct symbol *symbol, int argument)
{
    const struct signature *signature = symbol_signature(symbol);
    const int name = argument - ARGUMENT_ARRAY;
    const bool is_array = name >= 0 && name < OPERAND_COUNT;
    *cell = (struct cell){{argument == ARGUMENT_LAYOUT ? LAYOUT_BY_COLUMNS : 1}, cell->data};
    const int option = argument == ARGUMENT_UPLO || argument == ARGUMENT_NORM; /* a valid value */
    if (argument < OPTION_COUNT)
        cell->data[0] = (uint64_t)(symbol_is_cblas(symbol) ? option_number(argument, option)
                                                           : option_letter(argument, option));
    if (name == OPERAND_INFO)
        cell->data[0] = UNSET;
    if (argument_is_scalar(argument) || (is_array && !operand_is_integer(name)))
        scalar_store(&scalars[symbol->precision], cell->data, 1);
    const bool is_address = is_array || argument_is_scalar(argument) || argument == ARGUMENT_WORK ||
                            argument == ARGUMENT_IWORK;
    if (signature->interface > INTERFACE_MKL && !is_address)
        return (union value){.integer = (int64_t)cell->data[0]};
    return (union value){is_array && signature->is_table[name] ? (void *)&cell->table : cell->data};
}

static void call_once(struct probe *probe)
{
    const struct signature *signature = symbol_signature(&probe->symbol);
    struct cell cells[MOST_ARGUMENTS];
    union value words[MOST_ARGUMENTS];
    for (int i = 0; i < signature->count; i++)
        words[i] = fill(&cells[i], &probe->symbol, signature->order[i]);
    /* Every norm of the matrix is 1. */
    const union value one = {.real = 1},
                      value = signature->invoke[probe->symbol.precision](probe->function, words);
    probe->returns_double =
        routine_rows[probe->symbol.routine].is_function && value.integer == one.integer;
    const int position = signature->position[ARGUMENT_ARRAY + OPERAND_INFO];
    const uint64_t info = position > 0 ? cells[position - 1].data[0] : UNSET;
    if (info != UNSET)
        probe->width = info >> 32 == UNSET >> 32 ? WIDTH_32 : WIDTH_64;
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
    probes_running++;
    loader_enter(); /* a forked child would inherit OpenBLAS's lock, held for ever */
    call_once(&probe);
    loader_leave();
    probes_running--;
    probe_current = probe.next;
    struct probe *copy = is_kept ? malloc(sizeof *copy) : NULL;
    if (copy) {
        *copy = probe;
        copy->next = finished;
        while (!atomic_compare_exchange_weak(&finished, &copy->next, copy))
            continue;
    }
    return probe;
}

/* Its n is 1 in 32 bits, and negative in 64. */
enum integer_width probe_scal(void *function, const struct scalar *type)
{
    int64_t n = INT64_MIN + 1, increment = 1;
    struct cell alpha = {{0}, NULL}, x = alpha;
    scalar_store(type, alpha.data, 2);
    scalar_store(type, x.data, 1);
    ((void (*)(void *, void *, void *, void *))function)(&n, alpha.data, x.data, &increment);
    return scalar_load(type, x.data) == 1 ? WIDTH_64 : WIDTH_32;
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
