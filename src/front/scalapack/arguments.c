#include "front/scalapack/arguments.h"

#include "routine/signature.h"

#include <string.h>

enum { DESC_KIND, DESC_CONTEXT, DESC_M, DESC_N, DESC_MB, DESC_NB, DESC_RSRC, DESC_CSRC, DESC_LLD };
enum { BLOCK_CYCLIC_2D = 1, LONGEST_COLUMN_BYTES = 1 << 30 };

static int64_t integer_at(const struct scalapack *library, const void *array, int index)
{
    return integer_load(library->width, array, index);
}

/* The words are IA, JA and DESCA. */
static void read_matrix(struct distributed_matrix *x, const struct scalapack *library,
                        void *const *word)
{
    int64_t desc[DESC_LLD + 1];
    for (int i = 0; i <= DESC_LLD; i++)
        desc[i] = integer_at(library, word[2], i);
    x->rows = (struct dealing){desc[DESC_M], desc[DESC_MB], desc[DESC_RSRC],
                               .first = max64(0, integer_at(library, word[0], 0)) - 1};
    x->cols = (struct dealing){desc[DESC_N], desc[DESC_NB], desc[DESC_CSRC],
                               .first = max64(0, integer_at(library, word[1], 0)) - 1};
    x->ld = desc[DESC_LLD];
    x->kind = desc[DESC_KIND];
    x->context = desc[DESC_CONTEXT];
}

/* Returns how many words stand for that argument of LAPACK's. */
static int read_argument(struct distributed_call *x, const struct scalapack *library, int argument,
                         int index)
{
    void *word = x->word[index];
    if (argument < OPTION_COUNT) {
        x->call.option[argument] = option_from_letter(argument, *(char *)word);
    } else if (argument == ARGUMENT_M) {
        x->call.m = integer_at(library, word, 0);
    } else if (argument == ARGUMENT_N) {
        x->call.n = integer_at(library, word, 0);
    } else if (argument == ARGUMENT_NRHS) {
        x->call.nrhs = integer_at(library, word, 0);
    } else if (argument == ARGUMENT_WORK) {
        x->work = index;
    } else if (argument == ARGUMENT_LWORK) {
        return 3;
    } else if (argument == ARGUMENT_ARRAY + OPERAND_IPIV) {
        x->ipiv = word;
    } else if (argument == ARGUMENT_ARRAY + OPERAND_INFO) {
        x->info = word;
    } else if (argument < ARGUMENT_LD) {
        x->matrix[argument - ARGUMENT_ARRAY].local = word;
    } else {
        read_matrix(&x->matrix[argument - ARGUMENT_LD], library, &x->word[index]);
        return 3;
    }
    return 1;
}

void distributed_read(struct distributed_call *x, const struct scalapack *library, const char *name,
                      void *const word[SCALAPACK_WORDS])
{
    const enum routine routine = routine_named(name + 2, strlen(name + 2) - 1);
    *x = (struct distributed_call){.call = call_shaped(routine, scalar_lettered(name[1]), 0, 0, 0)};
    memcpy(x->word, word, sizeof x->word);
    const struct signature *signature = &signatures[routine][VARIANT_PLAIN];
    int words = 0;
    for (int i = 0; i < signature->count; i++)
        words += read_argument(x, library, signature->order[i], words);
    x->word[words] = (void *)1; /* NOLINT(performance-no-int-to-ptr): a letter's length */
    if (signature->position[ARGUMENT_M] == signature->position[ARGUMENT_N])
        x->call.m = x->call.n;
    call_shape_operands(&x->call);
    x->grid = library->has_blacs ? grid_of(library, x->matrix[OPERAND_A].context)
                                 : (struct grid){.library = library};
    for (int i = 0; i < DISTRIBUTED_MATRICES; i++) {
        x->matrix[i].rows.ranks = x->grid.rows;
        x->matrix[i].cols.ranks = x->grid.cols;
    }
}

static bool holds(struct dealing x, int64_t count)
{
    return x.length >= 0 && x.length <= INT32_MAX && x.block > 0 && x.block <= INT32_MAX &&
           x.source >= 0 && x.source < x.ranks && x.first >= 0 && x.first <= INT32_MAX &&
           count >= 0 && (count == 0 || count <= x.length - x.first);
}

static bool is_valid(const struct distributed_call *x, enum operand_name name)
{
    const struct distributed_matrix *y = &x->matrix[name];
    const struct view shape = x->call.operand[name].view;
    const struct grid *grid = &x->grid;
    return y->kind == BLOCK_CYCLIC_2D && y->context == grid->context &&
           holds(y->rows, shape.rows) && holds(y->cols, shape.cols) && y->ld > 0 &&
           (y->ld >= dealing_count(y->rows, grid->rank / grid->cols, y->rows.length) ||
            dealing_count(y->cols, grid->rank % grid->cols, y->cols.length) == 0) &&
           y->rows.first % y->rows.block == 0;
}

/* ScaLAPACK wants square blocks, a submatrix that begins with one, and B's rows dealt as A's. */
static bool has_bad_argument(const struct distributed_call *x)
{
    const struct distributed_matrix *a = &x->matrix[OPERAND_A], *b = &x->matrix[OPERAND_B];
    for (int option = 0; option < OPTION_COUNT; option++)
        if (x->call.option[option] < 0)
            return true;
    if (!is_valid(x, OPERAND_A) || a->cols.block != a->rows.block ||
        a->cols.first % a->cols.block != 0)
        return true;
    return x->call.b.access &&
           (!is_valid(x, OPERAND_B) || b->rows.block != a->rows.block ||
            dealing_owner(b->rows, b->rows.first) != dealing_owner(a->rows, a->rows.first));
}

static int64_t workspace_length(const struct distributed_call *x, int which)
{
    return integer_at(x->grid.library, x->word[x->work + 1 + 2 * which], 0);
}

enum reason distributed_screen(const struct distributed_call *x)
{
    const struct call *call = &x->call;
    if (has_bad_argument(x))
        return REASON_BAD_ARGUMENT;
    if (x->work && (workspace_length(x, 0) == -1 || workspace_length(x, 1) == -1))
        return REASON_QUERY;
    if (call_is_empty(call))
        return REASON_EMPTY;
    const double bytes =
        (double)call->m * (double)(call->n + call->nrhs) * (double)call->type->size;
    return call->m * (int64_t)call->type->size > LONGEST_COLUMN_BYTES || bytes > 0x1p60
               ? REASON_TOO_LARGE
               : REASON_NONE;
}

void distributed_list_globals(const struct distributed_call *x, double value[GLOBAL_ARGUMENTS])
{
    const struct call *call = &x->call;
    const int64_t plain[] = {
        call->routine, call->type->precision, call->m, call->n, call->nrhs, call->uplo,
        call->trans};
    for (size_t i = 0; i < sizeof plain / sizeof *plain; i++)
        *value++ = (double)plain[i];
    for (int i = 0; i < 2 * DISTRIBUTED_MATRICES; i++) {
        const struct dealing side = i % 2 ? x->matrix[i / 2].cols : x->matrix[i / 2].rows;
        *value++ = (double)side.length;
        *value++ = (double)side.block;
        *value++ = (double)side.source;
        *value++ = (double)side.first;
    }
}

_Thread_local bool distributed_is_forwarding __attribute__((tls_model("initial-exec")));

/* The query also leaves in them what the call itself would. */
bool distributed_has_workspace(const struct distributed_call *x)
{
    if (!x->work)
        return true;
    const struct scalapack *library = x->grid.library;
    void *word[SCALAPACK_WORDS];
    memcpy(word, x->word, sizeof word);
    double _Complex length = 0;
    int64_t integers = 0, query = -1;
    const bool has_room = workspace_length(x, 0) > 0 && workspace_length(x, 1) > 0;
    word[x->work] = has_room ? word[x->work] : &length;
    word[x->work + 2] = has_room ? word[x->work + 2] : &integers;
    word[x->work + 1] = word[x->work + 3] = &query;
    distributed_is_forwarding = true;
    scalapack_call(library, word);
    distributed_is_forwarding = false;
    return integer_at(library, x->info, 0) == 0 &&
           (double)workspace_length(x, 0) >= (double)scalar_load(x->call.type, word[x->work]) &&
           workspace_length(x, 1) >= integer_at(library, word[x->work + 2], 0);
}

/* IPIV is dealt as A's rows are, in every column of the grid, and counts the whole matrix's rows.
 */
static int64_t place_in_ipiv(const struct distributed_call *x, int64_t i)
{
    const struct dealing rows = x->matrix[OPERAND_A].rows;
    const bool is_own = dealing_owner(rows, rows.first + i) == x->grid.rank / x->grid.cols;
    return is_own ? dealing_local(rows, rows.first + i) : -1;
}

void distributed_read_pivots(const struct distributed_call *x, double *pivots)
{
    const int64_t first = x->matrix[OPERAND_A].rows.first;
    for (int64_t i = 0; i < call_order(&x->call); i++) {
        const int64_t place = place_in_ipiv(x, i);
        const int64_t pivot = place < 0 ? 0 : integer_load(x->grid.library->width, x->ipiv, place);
        const bool is_inside = pivot > first && pivot <= INT32_MAX;
        pivots[i] = place < 0 ? 0 : (double)(is_inside ? pivot - first : INT32_MAX);
    }
    grid_max(&x->grid, pivots, call_order(&x->call));
}

void distributed_write_pivots(const struct distributed_call *x, const double *pivots)
{
    for (int64_t i = 0; i < call_order(&x->call); i++)
        if (place_in_ipiv(x, i) >= 0)
            integer_store(x->grid.library->width, x->ipiv, place_in_ipiv(x, i),
                          x->matrix[OPERAND_A].rows.first + (int64_t)pivots[i]);
}
