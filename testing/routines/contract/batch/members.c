#include "testing/routines/contract/batch/members.h"

#include "testing/support/families.h"
#include "testing/support/matrix.h"
#include "testing/support/random.h"
#include "testing/support/reference.h"

#include <string.h>

enum { UNSET_BYTE = 0x55 };
enum use { ABSENT, READ, WRITTEN };

static const struct {
    const char *name;
    enum use uses[PART_COUNT];
} tasks[TASK_COUNT] = {
    [TASK_GETRF] = {"getrf", {WRITTEN, ABSENT, WRITTEN, ABSENT, WRITTEN}},
    [TASK_GETRF_FULL] = {"getrf_full", {WRITTEN, ABSENT, WRITTEN, WRITTEN, WRITTEN}},
    [TASK_GETC2] = {"getc2", {WRITTEN, ABSENT, WRITTEN, WRITTEN, WRITTEN}},
    [TASK_GETRS] = {"getrs", {READ, WRITTEN, READ, ABSENT, WRITTEN}},
    [TASK_GETRS_FULL] = {"getrs_full", {READ, WRITTEN, READ, READ, WRITTEN}},
    [TASK_GETRI] = {"getri", {WRITTEN, ABSENT, READ, ABSENT, WRITTEN}},
    [TASK_GEINV] = {"geinv", {WRITTEN, ABSENT, ABSENT, ABSENT, WRITTEN}},
};

const char *task_name(enum task task)
{
    return tasks[task].name;
}

const char *part_name(enum part part)
{
    static const char *const names[PART_COUNT] = {"A", "B", "ipiv", "jpiv", "INFO"};
    return names[part];
}

bool task_has(enum task task, enum part part)
{
    return tasks[task].uses[part] != ABSENT;
}

bool task_writes(enum task task, enum part part)
{
    return tasks[task].uses[part] == WRITTEN;
}

static int64_t member_width(const struct shape *shape, enum part part)
{
    if (!task_has(shape->task, part))
        return 0;
    if (part == PART_A)
        return shape->cols;
    return part == PART_B ? shape->nrhs : 1;
}

struct members members_create(struct shape shape)
{
    const int64_t steps = min64(shape.rows, shape.cols);
    const int64_t heights[PART_COUNT] = {shape.rows, shape.rows, steps, steps, 1};
    struct members members = {.shape = shape};
    for (enum part part = 0; part < PART_COUNT; part++) {
        const bool is_matrix = part <= PART_B;
        members.parts[part] = matrix_zero(is_matrix ? shape.type : &scalars[PRECISION_S],
                                          heights[part], member_width(&shape, part) * shape.count);
        if (!is_matrix)
            memset(members.parts[part].data, UNSET_BYTE, (size_t)view_bytes(members.parts[part]));
    }
    return members;
}

void members_free(const struct members *members)
{
    for (enum part part = 0; part < PART_COUNT; part++)
        matrix_free(members->parts[part]);
}

struct view member_part(const struct members *members, enum part part, int64_t k)
{
    const struct view all = members->parts[part];
    const int64_t width = member_width(&members->shape, part);
    return view_of(all.type, all.data + k * width * all.rows * (int64_t)all.type->size, all.rows,
                   width, all.ld);
}

int32_t *member_integers(const struct members *members, enum part part, int64_t k)
{
    return (int32_t *)member_part(members, part, k).data;
}

void member_copy(const struct members *to, int64_t k, const struct members *from, int64_t j)
{
    for (enum part part = 0; part < PART_COUNT; part++)
        matrix_copy(member_part(to, part, k), member_part(from, part, j));
}

const char *member_difference(const struct members *x, int64_t k, const struct members *y,
                              int64_t j)
{
    for (enum part part = 0; part < PART_COUNT; part++)
        if (!matrix_same_bits(member_part(x, part, k), member_part(y, part, j)))
            return part_name(part);
    return NULL;
}

/* A solve cannot tell how the columns were chosen. In some orders a nearly singular matrix rounds
 * to singular factors, which leave a solve without an answer, so another order is drawn. */
static void factor_shuffled(const struct members *members, int64_t k, struct view a, uint64_t *seed)
{
    enum { MOST_DRAWS = 8 };
    const struct view input = member_part(members, PART_A, k);
    int32_t *jpiv = member_integers(members, PART_JPIV, k);
    for (int draw = 0; draw < MOST_DRAWS; draw++) {
        matrix_copy(input, a);
        for (int64_t j = 0; j < a.cols; j++)
            jpiv[j] = (int32_t)random_integer(seed, j + 1, a.cols);
        matrix_swap_rows(view_transposed(input), jpiv, a.cols);
        if (reference_getrf(input, member_integers(members, PART_IPIV, k)) == 0)
            return;
    }
}

void member_pose(const struct members *members, int64_t k, struct view a, uint64_t seed)
{
    const struct shape *shape = &members->shape;
    const struct view input = member_part(members, PART_A, k);
    matrix_copy(input, a);
    if (task_factors(shape->task) || shape->task == TASK_GEINV)
        return;
    if (task_has(shape->task, PART_JPIV))
        factor_shuffled(members, k, a, &seed);
    else
        reference_getrf(input, member_integers(members, PART_IPIV, k));
    if (task_has(shape->task, PART_B)) {
        const struct view b = right_hand_sides(a, shape->op, shape->nrhs, seed);
        matrix_copy(member_part(members, PART_B, k), b);
        matrix_free(b);
    }
}
