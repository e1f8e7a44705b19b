/* Linux's calling conventions pass integers and addresses alike, count real numbers apart from
 * them, and ignore any that are left over. So one signature serves every routine and precision. */
#include "testing/support/expect.h"
#include "testing/support/guard_pages.h"
#include "testing/support/library.h"
#include "testing/support/routines.h"

#include <stdio.h>
#include <string.h>

enum { MOST_ARGUMENTS = 16, FLOAT_REGISTERS = 4 };

#define FOUR(x) x, x, x, x
#define FOUR_FROM(x, i) (x)[i], (x)[(i) + 1], (x)[(i) + 2], (x)[(i) + 3]
#define INVOKE(type, function, frame)                                                              \
    ((type(*)(FOUR(FOUR(intptr_t)), FOUR(double)))(function))(                                     \
        FOUR_FROM((frame)->passed, 0), FOUR_FROM((frame)->passed, 4),                              \
        FOUR_FROM((frame)->passed, 8), FOUR_FROM((frame)->passed, 12),                             \
        FOUR_FROM((frame)->reals, 0))

struct frame {
    enum entry entry;
    size_t width; /* of an integer that goes by address */
    int count, letters, registers;
    intptr_t passed[MOST_ARGUMENTS];
    union integer held[MOST_ARGUMENTS];
    double _Complex numbers[MOST_ARGUMENTS];
    double reals[FLOAT_REGISTERS];
};

static void pass(struct frame *frame, intptr_t value)
{
    assert(frame->count < MOST_ARGUMENTS);
    frame->passed[frame->count++] = value;
}

static void pass_integer(struct frame *frame, int64_t value)
{
    union integer *held = &frame->held[frame->count];
    integer_store(frame->width, held, 0, value);
    pass(frame, frame->entry == ENTRY_LAPACK ? (intptr_t)held : value);
}

static void pass_letter(struct frame *frame, const char *letter)
{
    frame->letters += frame->entry == ENTRY_LAPACK;
    pass(frame, frame->entry == ENTRY_LAPACK ? (intptr_t)letter : *letter);
}

static void pass_scalar(struct frame *frame, const struct scalar *type, double _Complex value)
{
    char *held = (char *)&frame->numbers[frame->count];
    scalar_store(type, held, value);
    if (frame->entry == ENTRY_LAPACK) {
        pass(frame, (intptr_t)held);
        return;
    }
#ifdef __x86_64__ /* whose registers take both halves of a complex float */
    const size_t part = type->size < sizeof(double) ? type->size : sizeof(double);
#else
    const size_t part = scalar_real(type)->size;
#endif
    for (size_t at = 0; at < type->size; at += part)
        memcpy(&frame->reals[frame->registers++], held + at, part);
}

/* X is for tests of bad arguments. False if the word is no letter or scalar. */
static bool pass_option(struct frame *frame, const char *word, const struct shape *shape)
{
    const struct options *x = &shape->options;
    const struct {
        const char *word, *letter;
        double _Complex value;
    } options[] = {
        {"trans", .letter = &"NTCX"[shape->trans]},
        {"transb", .letter = &"NTCX"[x->transb]},
        {"norm", .letter = &"M1IFX"[shape->norm]},
        {"side", .letter = &"LRX"[x->side]},
        {"uplo", .letter = &"XUL"[x->uplo]},
        {"diag", .letter = &"NUX"[x->diag]},
        {"alpha", .value = x->alpha},
        {"beta", .value = x->beta},
        {"anorm", .value = x->anorm},
    };
    for (int i = 0; i < COUNT_OF(options); i++) {
        if (strcmp(word, options[i].word) != 0)
            continue;
        if (options[i].letter)
            pass_letter(frame, options[i].letter);
        else
            pass_scalar(frame, scalar_type(shape, word), options[i].value);
        return true;
    }
    return false;
}

static const struct array *named(const struct arrays *arrays, const char *label)
{
    int name = 0;
    while (name < OPERAND_COUNT && strcmp(label, operand_label(name)) != 0)
        name++;
    assert(name < OPERAND_COUNT && arrays->of[name].view.type);
    return &arrays->of[name];
}

static void pass_word(struct frame *frame, const char *word, const struct arrays *arrays)
{
    const struct shape *shape = &arrays->shape;
    if (pass_option(frame, word, shape))
        return;
    if (strcmp(word, "m") == 0 || strcmp(word, "n") == 0) {
        pass_integer(frame, *word == 'm' ? shape->m : shape->n);
    } else if (strcmp(word, "nrhs") == 0 || strcmp(word, "k") == 0) {
        pass_integer(frame, shape->nrhs);
    } else if (strcmp(word, "count") == 0) {
        pass_integer(frame, shape->count);
    } else if (strcmp(word, "iwork") == 0) { /* after LAPACK's 4 n elements of work */
        pass(frame, (intptr_t)arrays->work + 4 * max64(0, shape->n) * (intptr_t)shape->type->size);
    } else if (strcmp(word, "work") == 0) {
        pass(frame, (intptr_t)arrays->work);
    } else if (strcmp(word, "lwork") == 0) {
        pass_integer(frame, arrays->lwork);
    } else if (strncmp(word, "stride_", strlen("stride_")) == 0) {
        pass_integer(frame, named(arrays, word + strlen("stride_"))->stride);
    } else if (strncmp(word, "ld", strlen("ld")) == 0) {
        const struct array *x = named(arrays, word + strlen("ld"));
        pass_integer(frame, x->view.ld);
        if (frame->entry == ENTRY_BATCH && !x->is_table)
            pass_integer(frame, x->stride);
    } else {
        pass(frame, (intptr_t)named(arrays, word)->view.data);
    }
}

static bool is_function(const char *arguments)
{
    return strstr(arguments, "result") && !strstr(arguments, "info");
}

/* luge.h has no workspace, and returns a single call's INFO. */
static bool is_left_out(enum entry entry, const char *arguments, const char *word)
{
    if (entry == ENTRY_LAPACK)
        return is_function(arguments) && strcmp(word, "result") == 0;
    return strstr(word, "work") || (entry == ENTRY_NATIVE && strcmp(word, "info") == 0);
}

static int invoke(void *function, struct frame *frame, const char *arguments,
                  const struct arrays *arrays)
{
    char word[ARGUMENT_SIZE];
    for (const char *rest = arguments; next_argument(&rest, word);)
        if (!is_left_out(frame->entry, arguments, word))
            pass_word(frame, word, arrays);
    if (frame->entry == ENTRY_BATCH)
        pass_integer(frame, arrays->shape.count);
    for (int i = 0; i < frame->letters; i++)
        pass(frame, 1); /* Fortran's hidden length */
    if (frame->entry != ENTRY_LAPACK || !is_function(arguments))
        return INVOKE(int, function, frame);
    const struct view result = arrays->of[OPERAND_RESULT].view;
    matrix_set(result, 0, 0,
               result.type->is_double ? INVOKE(double, function, frame)
                                      : INVOKE(float, function, frame));
    return 0;
}

void enter_fortran(void *function, const char *arguments, size_t width, const struct arrays *arrays)
{
    struct frame frame = {ENTRY_LAPACK, .width = width};
    if (arrays->work || !strstr(arguments, "work")) {
        invoke(function, &frame, arguments, arrays);
        return;
    }
    struct arrays frugal = *arrays; /* with the least workspace allowed, full of NaN */
    const int columns = strstr(arguments, "iwork")              ? 5
                        : !is_indefinite(arrays->shape.routine) ? 1
                        : strstr(arguments, "lwork")            ? 0
                                                                : 2;
    frugal.lwork = max64(arrays->shape.m * arrays->shape.count * columns, 1);
    const struct guarded work = guard_pages_map(arrays->shape.type, frugal.lwork, 1, GUARD_PACKED);
    frugal.work = work.view.data;
    invoke(function, &frame, arguments, &frugal);
    expect(guard_pages_unmap(work), "wrote outside the workspace");
}

int enter(enum entry entry, luge_context *context, const struct arrays *arrays)
{
    const struct test_row *row = &test_rows[arrays->shape.routine];
    if (entry == ENTRY_LAPACK && !has_entry(arrays->shape.routine, entry))
        entry = ENTRY_NATIVE;
    const char *const endings[ENTRY_COUNT] = {
        "", "_", arrays->of[OPERAND_A].is_table ? "_batch_ptr" : "_batch"};
    char name[48];
    snprintf(name, sizeof name, "%s?%s%s", entry == ENTRY_LAPACK ? "" : "luge_", row->name,
             endings[entry]);
    void *function = library_symbol(name, arrays->shape.type->letter);
    int32_t *info = (int32_t *)arrays->of[OPERAND_INFO].view.data;
    if (entry == ENTRY_LAPACK) {
        enter_fortran(function, row->arguments, sizeof *info, arrays);
        return *info = argument_position(arrays->shape.routine, "info") ? *info : 0;
    }
    struct frame frame = {entry, sizeof(int64_t), .count = 1, .passed = {(intptr_t)context}};
    const int result = invoke(function, &frame, row->arguments, arrays);
    if (entry == ENTRY_NATIVE)
        *info = result;
    return result;
}
