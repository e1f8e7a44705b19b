#include "testing/routines/properties/exercise.h"

#include "testing/support/expect.h"
#include "testing/support/families.h"
#include "testing/support/library.h"
#include "testing/support/matrix.h"
#include "testing/support/random.h"
#include "testing/support/trial.h"

enum { KIND_TIED = FAMILY_COUNT, KIND_SINGULAR };
enum { EXACT_ORDER = 300, DISTINCT_MEMBERS = 3 };

static bool may_be_singular(const struct sample *sample)
{
    if (sample->shape.task == TASK_GEINV) /* out of core it becomes its factors */
        return sample->tuning.cap == 0 || sample->way == WAY_BATCH;
    return sample->is_gesv || !task_has(sample->shape.task, PART_B);
}

static struct original draw_original(const struct sample *sample, uint64_t *state)
{
    const struct shape *shape = &sample->shape;
    const int64_t m = shape->rows, n = shape->cols, steps = min64(m, n);
    int64_t kind =
        random_integer(state, 0, max64(m, n) <= EXACT_ORDER ? KIND_SINGULAR : FAMILY_SWEEP_KILLER);
    if (kind == KIND_SINGULAR && may_be_singular(sample)) {
        const int64_t rank = random_integer(state, 0, steps - 1);
        return (struct original){"singular", tied_matrix(shape->type, m, n, rank, *state), true};
    }
    if (kind >= KIND_TIED)
        return (struct original){"tied", tied_matrix(shape->type, m, n, steps, *state), true};
    /* The other families are built for partial pivoting, and for elimination down all rows. */
    if (task_has(shape->task, PART_JPIV) || (kind == FAMILY_EXACT && n > m))
        kind = FAMILY_RANDOM;
    const enum family family = (enum family)kind;
    return (struct original){family_name(family), family_matrix(family, shape->type, m, n, *state),
                             family == FAMILY_EXACT};
}

struct problem sample_pose(const struct sample *sample)
{
    uint64_t state = sample->seed;
    const int distinct = (int)min64(sample->shape.count, DISTINCT_MEMBERS);
    struct original originals[DISTINCT_MEMBERS];
    for (int k = 0; k < distinct; k++)
        originals[k] = draw_original(sample, &state);
    const struct problem problem = problem_from(sample->shape, originals, distinct, state);
    if (sample->is_gesv) {
        matrix_copy(problem.given.parts[PART_A], problem.originals[0].a);
        matrix_fill(problem.given.parts[PART_IPIV], 0);
    }
    return problem;
}

static struct batch_route route_of(const struct sample *sample)
{
    struct batch_route route = {.whereabouts.tables = sample->place};
    for (enum part part = 0; part < PART_COUNT; part++)
        route.whereabouts.parts[part] = sample->place;
    if (sample->way != WAY_BATCH)
        route.whereabouts.parts[PART_INFO] = PLACE_HOST;
    return route;
}

static struct call single_call(const struct sample *sample, const struct batch_arguments *x)
{
    static const enum routine routines[TASK_COUNT] = {[TASK_GETRF] = ROUTINE_GETRF,
                                                      [TASK_GETRS] = ROUTINE_GETRS,
                                                      [TASK_GETRI] = ROUTINE_GETRI,
                                                      [TASK_GEINV] = ROUTINE_GEINV};
    const struct shape *shape = &sample->shape;
    struct call call =
        call_of(sample->is_gesv ? ROUTINE_GESV : routines[shape->task],
                view_of(shape->type, x->data[PART_A], shape->rows, shape->cols, x->ld[PART_A]),
                view_of(shape->type, x->data[PART_B], shape->rows, shape->nrhs, x->ld[PART_B]),
                x->data[PART_IPIV]);
    call.trans = shape->op;
    return call;
}

/* Returns 0 or an error. A single call's INFO goes where a member's would. */
static int enter_sample(const struct sample *sample, luge_context *context,
                        const struct batch_arguments *arguments)
{
    const bool is_named = sample->way == WAY_LAPACK;
    if (sample->way == WAY_BATCH)
        return enter_batch(context, arguments);
    if (sample->shape.task == TASK_GETC2)
        return (is_named ? enter_lapack_getc2 : enter_native_getc2)(context, arguments);
    const struct call call = single_call(sample, arguments);
    const int info = enter(is_named ? ENTRY_LAPACK : ENTRY_NATIVE, context, &call);
    *(int32_t *)arguments->data[PART_INFO] = info;
    return info < 0 ? info : 0;
}

static void set_in_context(void *context, const char *name, const char *value)
{
    context_set(context, name, value);
}

struct members sample_call(const struct sample *sample, const struct problem *problem)
{
    const struct batch_route route = route_of(sample);
    struct house house = {.extra_ld = sample->extra_ld};
    house_move_in(&house, &problem->given, &route.whereabouts, sample->arrangement);

    luge_context *context = LIBRARY_FUNCTION(luge_context_create)();
    tuning_apply(&sample->tuning, set_in_context, context);
    const int error = enter_sample(sample, context, &house.arguments);
    LIBRARY_FUNCTION(luge_context_destroy)(context);
    expect(error == 0, "returned %d", error);

    const struct members result = house_move_out(&house);
    house_close(&house);
    return result;
}

/* As a factorisation, and then as a solve unless A is singular. */
static void judge_gesv(const struct problem *problem, const struct members *result)
{
    struct members factors = *result;
    factors.shape.task = TASK_GETRF;
    if (!judge_member(&problem->given, &factors, 0, problem->originals))
        return;
    if (*member_integers(result, PART_INFO, 0) == 0)
        judge_member(&problem->given, result, 0, problem->originals);
    else
        expect(matrix_same_bits(result->parts[PART_B], problem->given.parts[PART_B]),
               "changed B, though A is singular");
}

void sample_judge(const struct sample *sample, const struct problem *problem, struct members result)
{
    if (sample->is_gesv) {
        judge_gesv(problem, &result);
        members_free(&result);
        return;
    }
    const struct batch_route route = route_of(sample);
    expect_inputs_kept(&problem->given, &result);
    problem_judge(problem, &route, result);
}
