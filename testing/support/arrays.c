#include "testing/support/arrays.h"

#include "testing/support/expect.h"
#include "testing/support/routines.h"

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
    expect_about("%c%s %ldx%ld %c nrhs=%ld count=%ld, %s, %s", shape->type->letter,
                 test_rows[shape->routine].name, (long)shape->m, (long)shape->n, trans,
                 (long)shape->nrhs, (long)shape->count, manner, route);
}

static struct view member_shape(const struct shape *shape, enum operand_name name)
{
    if (name == OPERAND_RESULT)
        return view_of(scalar_real(shape->type), NULL, 1, 1, 0);
    if (!operand_is_integer(name))
        return view_of(shape->type, NULL, shape->m, name == OPERAND_B ? shape->nrhs : shape->n, 0);
    const int64_t length = name == OPERAND_INFO ? 1 : min64(shape->m, shape->n);
    return view_of(integer_type(WIDTH_32), NULL, length, 1, 0);
}

struct arrays arrays_create(struct shape shape)
{
    shape.nrhs = has_operand(shape.routine, OPERAND_B) ? shape.nrhs : 0;
    shape.trans = argument_position(shape.routine, "trans") ? shape.trans : TRANSPOSE_NONE;
    struct arrays arrays = {.shape = shape};
    for (int name = 0; name < OPERAND_COUNT; name++) {
        if (!has_operand(shape.routine, name) && !shape_writes(&shape, name))
            continue;
        const struct view each = member_shape(&shape, name);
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
