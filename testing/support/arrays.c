#include "testing/support/arrays.h"

#include "testing/support/expect.h"
#include "testing/support/random.h"
#include "testing/support/routines.h"

#include <complex.h>
#include <math.h>
#include <string.h>

enum { UNSET_BYTE = 0x55 };

const char *operand_label(enum operand_name name)
{
    static const char *const labels[OPERAND_COUNT] = {
        [OPERAND_A] = "a",       [OPERAND_B] = "b",       [OPERAND_C] = "c",
        [OPERAND_IPIV] = "ipiv", [OPERAND_JPIV] = "jpiv", [OPERAND_RESULT] = "result",
        [OPERAND_INFO] = "info"};
    return labels[name];
}

bool shape_writes(const struct shape *shape, enum operand_name name)
{
    if (shape->has_c && (name == OPERAND_A || name == OPERAND_C))
        return name == OPERAND_C;
    return is_output(shape->routine, name);
}

void expect_about_shape(const struct shape *shape, const char *manner, const char *route)
{
    const char trans = "NTC"[shape->trans];
    const struct options *x = &shape->options;
    expect_about("%c%s %ldx%ld %c%c %c%c%c %c alpha=%g beta=%g nrhs=%ld count=%ld, %s, %s",
                 shape->type->letter, test_rows[shape->routine].name, (long)shape->m,
                 (long)shape->n, trans, "NTC"[x->transb], "LR"[x->side], "GUL"[x->uplo],
                 "NU"[x->diag], "M1IF"[shape->norm], creal(x->alpha), creal(x->beta),
                 (long)shape -> nrhs, (long)shape -> count, manner, route);
}

static void complete_scalars(struct shape *shape)
{
    const enum routine routine = shape->routine;
    struct options *x = &shape->options;
    if (!x->has_scalars)
        *x = (struct options){x->side, x->uplo,        x->diag,       x->transb,
                              true,    0.75 - 0.5 * I, -1.25 + 2 * I, 3};
    const bool are_real = scalar_type(shape, "alpha")->components == 1;
    x->alpha = !takes(routine, "alpha") ? 1 : are_real ? creal(x->alpha) : x->alpha;
    x->beta = !takes(routine, "beta") ? 0 : are_real ? creal(x->beta) : x->beta;
}

struct shape shape_completed(struct shape shape)
{
    const enum routine routine = shape.routine;
    struct options *x = &shape.options;
    shape.nrhs = takes(routine, "nrhs") || takes(routine, "k") ? shape.nrhs : 0;
    shape.trans = takes(routine, "trans") ? shape.trans : TRANSPOSE_NONE;
    if (shape.trans != TRANSPOSE_NONE && takes(routine, "k") && is_square(routine) &&
        shape.type->components == 2)
        shape.trans = routine == ROUTINE_HERK ? TRANSPOSE_CONJUGATE : TRANSPOSE_PLAIN;
    if (is_condition(routine) && shape.norm != NORM_INFINITY)
        shape.norm = NORM_ONE;
    x->side = takes(routine, "side") ? x->side : SIDE_LEFT;
    x->uplo = !takes(routine, "uplo") ? UPLO_GENERAL
              : x->uplo == UPLO_LOWER ? UPLO_LOWER
                                      : UPLO_UPPER;
    x->diag = takes(routine, "diag") ? x->diag : DIAG_NON_UNIT;
    x->transb = takes(routine, "transb") ? x->transb : TRANSPOSE_NONE;
    complete_scalars(&shape);
    return shape;
}

void shape_draw_options(struct shape *shape, uint64_t *state)
{
    static const double _Complex alphas[] = {1, -1, 0.75 - 0.5 * I, -3, 0.5 + 2 * I, 0},
                                 betas[] = {0, 1, -1.25 + 2 * I};
    if (!has_precision(shape->routine, shape->type))
        shape->type = &scalars[(shape->type->precision + 2) % PRECISION_COUNT];
    shape->norm = (enum norm)random_integer(state, NORM_MAX, NORM_FROBENIUS);
    struct options *x = &shape->options;
    *x = (struct options){.has_scalars = true, .anorm = 3};
    x->side = (enum side)random_integer(state, SIDE_LEFT, SIDE_RIGHT);
    x->uplo = (enum uplo)random_integer(state, UPLO_UPPER, UPLO_LOWER);
    x->diag = (enum diag)random_integer(state, DIAG_NON_UNIT, DIAG_UNIT);
    x->transb = (enum trans)random_integer(state, TRANSPOSE_NONE, TRANSPOSE_CONJUGATE);
    x->alpha = alphas[random_integer(state, 0, COUNT_OF(alphas) - 1)];
    x->beta = betas[random_integer(state, 0, COUNT_OF(betas) - 1)];
}

struct view operand_shape(const struct shape *shape, enum operand_name name)
{
    if (name == OPERAND_RESULT)
        return view_of(scalar_real(shape->type), NULL, 1, 1, 0);
    if (operand_is_integer(name))
        return view_of(integer_type(WIDTH_32), NULL,
                       name == OPERAND_INFO ? 1 : min64(shape->m, shape->n), 1, 0);
    struct view a = view_of(shape->type, NULL, shape->m, shape->n, 0);
    if (takes(shape->routine, "k") && name != OPERAND_C) {
        *(name == OPERAND_A ? &a.cols : &a.rows) = shape->nrhs;
        const bool is_transposed = name == OPERAND_A ? shape->trans : shape->options.transb;
        return is_transposed ? view_of(a.type, NULL, a.cols, a.rows, 0) : a;
    }
    if (takes(shape->routine, "side") && name == OPERAND_A)
        a.rows = a.cols = shape->options.side == SIDE_RIGHT ? shape->n : shape->m;
    if (takes(shape->routine, "nrhs") && name == OPERAND_B)
        a.cols = shape->nrhs;
    return a;
}

struct arrays arrays_create(struct shape shape)
{
    shape = shape_completed(shape);
    struct arrays arrays = {.shape = shape};
    for (int name = 0; name < OPERAND_COUNT; name++) {
        if (!has_operand(shape.routine, name) && !shape_writes(&shape, name))
            continue;
        const struct view each = operand_shape(&shape, name);
        const struct view all = matrix_zero(each.type, each.rows, each.cols * shape.count);
        arrays.of[name].view = view_of(each.type, all.data, each.rows, each.cols, all.ld);
        arrays.of[name].stride = each.rows * each.cols;
        if (operand_is_integer(name))
            memset(all.data, UNSET_BYTE, (size_t)view_bytes(all));
        if (name == OPERAND_C || name == OPERAND_RESULT)
            matrix_fill(all, name == OPERAND_C ? NAN : -1);
    }
    return arrays;
}

struct arrays arrays_clone(const struct arrays *arrays)
{
    struct arrays clone = *arrays;
    for (int name = 0; name < OPERAND_COUNT; name++)
        if (arrays->of[name].view.type)
            clone.of[name].view.data = matrix_clone(all_members(arrays, name)).data;
    return clone;
}

void arrays_free(const struct arrays *arrays)
{
    for (int name = 0; name < OPERAND_COUNT; name++)
        matrix_free(arrays->of[name].view);
}

struct call arrays_as_call(const struct arrays *arrays, bool is_batch)
{
    const struct shape *shape = &arrays->shape;
    struct call call = call_shaped(shape->routine, shape->type, shape->m, shape->n, shape->nrhs);
    call.trans = shape->trans;
    call.norm = shape->norm;
    call.side = shape->options.side;
    call.uplo = shape->options.uplo;
    call.diag = shape->options.diag;
    call.transb = shape->options.transb;
    call.alpha = shape->options.alpha;
    call.beta = shape->options.beta;
    call.anorm = shape->options.anorm;
    call_shape_operands(&call);
    if (shape->has_c)
        call_add_operand(&call, OPERAND_C);
    if (is_batch)
        call_make_batch(&call, shape->count);
    for (int name = 0; name < OPERAND_COUNT; name++) {
        const struct array *x = &arrays->of[name];
        if (!x->view.type || (name == OPERAND_INFO && !is_batch))
            continue;
        struct operand *operand = &call.operand[name];
        operand->view.data = x->view.data;
        operand->view.ld = operand_is_integer(name) ? operand->view.ld : x->view.ld;
        operand->view.by_rows = x->view.by_rows;
        operand->is_table = x->is_table;
        operand->stride = is_batch && !x->is_table ? x->stride * (int64_t)x->view.type->size : 0;
    }
    return call;
}

struct view member_view(const struct arrays *arrays, enum operand_name name, int64_t k)
{
    struct view view = arrays->of[name].view;
    if (!view.type)
        return view_of(arrays->shape.type, NULL, 0, 0, 1);
    view.data += k * arrays->of[name].stride * (int64_t)view.type->size;
    return view;
}

struct view all_members(const struct arrays *arrays, enum operand_name name)
{
    struct view all = member_view(arrays, name, 0);
    all.cols *= arrays->shape.count;
    return all;
}

void member_copy(const struct arrays *to, int64_t k, const struct arrays *from, int64_t j)
{
    for (int name = 0; name < OPERAND_COUNT; name++)
        if (to->of[name].view.type)
            matrix_copy(member_view(to, name, k), member_view(from, name, j));
}

const char *member_difference(const struct arrays *x, int64_t k, const struct arrays *y, int64_t j)
{
    for (int name = 0; name < OPERAND_COUNT; name++)
        if (x->of[name].view.type &&
            !matrix_same_bits(member_view(x, name, k), member_view(y, name, j)))
            return operand_label(name);
    return NULL;
}

const char *arrays_difference(const struct arrays *x, const struct arrays *y)
{
    const char *difference = NULL;
    for (int64_t k = 0; k < x->shape.count && !difference; k++)
        difference = member_difference(x, k, y, k);
    return difference;
}
