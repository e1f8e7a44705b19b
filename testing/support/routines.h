/* What the tests know of each routine, and the ways to call one. The rows come from LAPACK's manual
 * and luge.h, not from routines.def, so that a mistake there shows. */
#ifndef LUGE_TESTING_SUPPORT_ROUTINES_H
#define LUGE_TESTING_SUPPORT_ROUTINES_H
#include "luge.h"
#include "testing/support/verify.h"

enum entry {
    ENTRY_NATIVE, /* luge_dgetrf */
    ENTRY_LAPACK, /* luge's dgetrf_ */
    ENTRY_BATCH,  /* luge_dgetrf_batch, or luge_dgetrf_batch_ptr for tables */
    ENTRY_COUNT
};

struct test_row {
    const char *name;
    const char *arguments;    /* in LAPACK's order; entry.c has the words */
    unsigned entries;         /* bit 1 << entry */
    unsigned inputs, outputs; /* bit 1 << operand. INFO is always an output. */
    bool trusts_arguments;    /* as LAPACK's routine does */
    bool stays_on_cpu;        /* if its arrays are there */
    bool is_complex, is_real; /* it has no other precisions. The first has real scalars. */
    enum structure structure;
    /* Turns member k's copy of the original into the routine's input. Null if it is that. A
     * routine that takes alpha has no use for the original, and this makes all its input. */
    void (*pose)(const struct arrays *given, int64_t k, uint64_t *seed);
    bool (*verify)(const struct member *);
};

extern const struct test_row test_rows[ROUTINE_COUNT];

bool has_entry(enum routine, enum entry);

/* Advances to the first routine from here that has the entry. False if there is none. */
bool next_routine(enum routine *, enum entry);

bool is_input(enum routine, enum operand_name);
bool is_output(enum routine, enum operand_name);
bool has_operand(enum routine, enum operand_name);

enum { ARGUMENT_SIZE = 16 };

/* Takes the first name off a list of arguments. False if there is none. */
bool next_argument(const char **arguments, char name[ARGUMENT_SIZE]);

/* Counting from 1. It is 0 if the routine has no such argument. */
int argument_position(enum routine, const char *name);

static inline bool takes(enum routine routine, const char *argument)
{
    return argument_position(routine, argument) > 0;
}

static inline bool has_precision(enum routine routine, const struct scalar *type)
{
    return type->components == 2 ? !test_rows[routine].is_real : !test_rows[routine].is_complex;
}

static inline bool is_condition(enum routine routine)
{
    return test_rows[routine].verify == verify_condition;
}

/* Such a routine needs all of A and B on one device. */
static inline bool is_indefinite(enum routine routine)
{
    return structure_is_indefinite(test_rows[routine].structure);
}

/* Of "alpha", "beta" or "anorm". */
const struct scalar *scalar_type(const struct shape *, const char *argument);

static inline bool is_square(enum routine routine)
{
    return argument_position(routine, "m") == 0;
}

/* Calls libluge.so, and returns a batch's status or a single call's INFO, which also goes to the
 * arrays. Arguments pass unchecked. A routine that LAPACK lacks is called natively instead. */
int enter(enum entry, luge_context *, const struct arrays *);

/* Calls any function that takes these arguments by address, with integers of that many bytes. */
void enter_fortran(void *function, const char *arguments, size_t width, const struct arrays *);
#endif
