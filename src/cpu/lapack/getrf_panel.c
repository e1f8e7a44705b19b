/* Each thread owns a run of rows, which stays in its cache, and the team meets once per column.
 * There every thread posts its best row, all pick the same winner, and each adds it to a private
 * copy of the top square. With that copy a thread does the recursion's triangular solves for
 * itself, so nothing else is shared. Thread 0 owns the rows of the top square. */
#include "cpu/lapack/getrf_panel.h"

#include "cpu/blas/dense.h"
#include "cpu/blas/kernels.h"
#include "os/clock.h"
#include "os/thread.h"
#include "settings/settings.h"

#include <complex.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    LEAF_COLS = 8,
    RUN_BYTES = 4096,      /* of a column: a leaf's worth of these fits the first cache level */
    ROWS_PER_THREAD = 256, /* with fewer, meeting costs more than the thread saves */
    ROW_ALIGNMENT = 16,
    MIN_PATIENCE = 4,
    MAX_PATIENCE = 512,
    ROW_BYTES = CPU_PANEL_MAX_COLS * sizeof(double complex),
};

/* Per column, about ten times what a team takes on cores of its own. */
static const double CROWDED_MEETING_SECONDS = 1e-4, SLOW_BYTE_SECONDS = 1e-10;

struct candidate {
    _Alignas(CACHE_LINE) _Atomic int64_t meeting; /* set last: the rest is then valid */
    struct amax amax;
    _Alignas(CACHE_LINE) char row[ROW_BYTES];
    char diagonal_row[ROW_BYTES]; /* from thread 0: the row that the winner takes in exchange */
};

/* Candidates alternate, because a thread can be one meeting ahead of another but not two. */
struct slot {
    struct candidate candidate[2];
    char top[CPU_PANEL_MAX_COLS * ROW_BYTES];
};

struct cpu_panel {
    struct engine_pool *pool;
    struct slot *slot;
    int64_t meetings; /* before this panel */
    struct view a;
    struct swaps swaps;
    int64_t info;
    int team;                  /* the most members at present */
    int calm_panels, patience; /* the team grows again when the first reaches the second */
};

struct member {
    struct cpu_panel *panel;
    const struct kernels *kernels;
    int index, members;
    int64_t begin, end; /* its rows that are not yet pivot rows */
    struct view a, top;
};

static struct view row_in(const struct member *me, char *buffer)
{
    return view_of(me->a.type, buffer, 1, me->a.cols, 1);
}

static struct candidate *candidate_of(const struct member *me, int member, int64_t j)
{
    return &me->panel->slot[member].candidate[j % 2];
}

static void post_candidate(const struct member *me, int64_t j, struct amax amax)
{
    struct candidate *candidate = candidate_of(me, me->index, j);
    if (me->index == 0) {
        dense_copy(row_in(me, candidate->diagonal_row), view_rows(me->a, j, j + 1));
        /* As in i?amax, nothing beats a NaN that comes first. */
        if (me->kernels->iamax(1, view_at(me->a, j, j)).magnitude < 0)
            amax = (struct amax){INFINITY, j};
    }
    if (amax.magnitude >= 0)
        dense_copy(row_in(me, candidate->row), view_rows(me->a, amax.index, amax.index + 1));
    candidate->amax = amax;
    atomic_store_explicit(&candidate->meeting, me->panel->meetings + j + 1, memory_order_release);
}

/* The earliest of the largest candidates, once all are in. */
static struct candidate *await_winner(const struct member *me, int64_t j)
{
    const int64_t meeting = me->panel->meetings + j + 1;
    for (int member = 0; member < me->members; member++)
        __builtin_prefetch(candidate_of(me, member, j));

    struct candidate *winner = candidate_of(me, 0, j);
    unsigned turns = 0;
    for (int member = 0; member < me->members; member++) {
        struct candidate *candidate = candidate_of(me, member, j);
        while (atomic_load_explicit(&candidate->meeting, memory_order_acquire) != meeting)
            thread_spin(&turns);
        if (candidate->amax.magnitude > winner->amax.magnitude)
            winner = candidate;
    }
    return winner;
}

static void choose_pivot(struct member *me, int64_t j, struct amax mine)
{
    post_candidate(me, j, mine);
    struct candidate *winner = await_winner(me, j);
    const int64_t row = winner->amax.index;

    dense_copy(view_rows(me->top, j, j + 1), row_in(me, winner->row));
    if (winner == candidate_of(me, me->index, j))
        dense_copy(view_rows(me->a, row, row + 1),
                   row_in(me, candidate_of(me, 0, j)->diagonal_row));
    if (me->index == 0) {
        struct cpu_panel *panel = me->panel;
        panel->swaps.with[j] = (int32_t)(row + panel->swaps.origin);
        if (winner->amax.magnitude == 0 && panel->info == 0)
            panel->info = j + 1;
        me->begin = j + 1;
    }
}

/* Improves `best` with rows [begin, end) of column j. */
static struct amax search(const struct member *me, int64_t j, int64_t begin, int64_t end,
                          struct amax best)
{
    struct amax amax = me->kernels->iamax(end - begin, view_at(me->a, begin, j));
    amax.index += begin;
    return amax.magnitude > best.magnitude ? amax : best;
}

/* Makes column j's multipliers and applies them up to column `last`. Returns this thread's
 * candidate for the next pivot, found while the column is at hand. */
static struct amax eliminate(const struct member *me, int64_t j, int64_t last)
{
    const struct scalar *type = me->a.type;
    const char *pivot = view_at(me->top, j, j);
    const double modulus = cabs(scalar_load(type, pivot));
    double complex reciprocal;
    scalar_store(type, &reciprocal, 1);
    dense_divide(view_of(type, &reciprocal, 1, 1, 1), pivot);

    struct amax next = {-1, 0};
    const int64_t run = RUN_BYTES / (int64_t)type->size;
    for (int64_t begin = me->begin; begin < me->end; begin += run) {
        const int64_t end = min64(me->end, begin + run);
        const struct view l = view_cols(view_rows(me->a, begin, end), j, j + 1);
        if (modulus >= type->safe_min)
            me->kernels->scale(l.rows, l.data, &reciprocal);
        else if (modulus != 0)
            dense_divide(l, pivot);
        for (int64_t col = j + 1; col < last; col++)
            me->kernels->axpy(l.rows, view_at(me->a, begin, col), view_at(me->top, j, col), l.data);
        if (j + 1 < last)
            next = search(me, j + 1, begin, end, next);
    }
    return next;
}

/* NOLINTNEXTLINE(misc-no-recursion): halves the columns each time */
static void factor_columns(struct member *me, int64_t first, int64_t last)
{
    if (last - first <= LEAF_COLS) {
        struct amax amax = search(me, first, me->begin, me->end, (struct amax){-1, 0});
        for (int64_t j = first; j < last; j++) {
            choose_pivot(me, j, amax);
            amax = eliminate(me, j, last);
        }
        return;
    }
    const int64_t middle = first + half_in_grains(last - first, LEAF_COLS);
    factor_columns(me, first, middle);

    const struct view u12 = view_cols(view_rows(me->top, first, middle), middle, last);
    const struct view mine = view_rows(me->a, me->begin, me->end);
    dense_trsm(UPLO_LOWER, DIAG_UNIT, view_square(me->top, first, middle), u12);
    dense_gemm(-1, view_cols(mine, first, middle), u12, 1, view_cols(mine, middle, last));
    factor_columns(me, middle, last);
}

static void take_part(void *context, int index, int members)
{
    struct cpu_panel *panel = context;
    const struct view a = panel->a;
    const int64_t rows_each = round_up(ceil_div(a.rows, members), ROW_ALIGNMENT);
    struct member me = {
        .panel = panel,
        .kernels = kernels_for(a.type),
        .index = index,
        .members = members,
        .begin = min64(a.rows, index * rows_each),
        .end = min64(a.rows, (index + 1) * rows_each),
        .a = a,
        .top = view_transposed(view_of(a.type, panel->slot[index].top, a.cols, a.cols, a.cols)),
    };
    factor_columns(&me, 0, a.cols);
    if (index == 0)
        dense_copy(view_rows(a, 0, a.cols), me.top);
}

/* When other programs crowd the cores, every meeting waits for the scheduler to come round, and a
 * team is a hundred times slower than one thread. The result does not depend on the team's size. */
static void adapt_team(struct cpu_panel *panel, int members, double seconds)
{
    const double cols = (double)panel->a.cols;
    const double bytes_each = (double)view_bytes(panel->a) / members;
    if (members > 1 &&
        seconds > cols * (CROWDED_MEETING_SECONDS + bytes_each * SLOW_BYTE_SECONDS)) {
        panel->team = (int)max64(1, panel->team / 4);
        panel->calm_panels = 0;
        panel->patience = (int)min64(MAX_PATIENCE, INT64_C(2) * panel->patience);
    } else if (++panel->calm_panels >= panel->patience) {
        const int limit = pool_team_limit(panel->pool);
        panel->patience = panel->team == limit ? MIN_PATIENCE : panel->patience;
        panel->team = (int)min64(limit, INT64_C(4) * panel->team);
        panel->calm_panels = 0;
    }
}

int64_t cpu_panel_getrf(struct cpu_panel *panel, struct view a, struct swaps swaps)
{
    static_assert((int)ROWS_PER_THREAD >= (int)CPU_PANEL_MAX_COLS,
                  "thread 0 must own the top square");
    assert(!a.by_rows && a.cols <= a.rows && a.cols <= CPU_PANEL_MAX_COLS);
    panel->a = a;
    panel->swaps = swaps;
    panel->info = 0;
    const int64_t team = min64(panel->team, pool_unparked(panel->pool));
    const int members = (int)max64(1, min64(team, a.rows / ROWS_PER_THREAD));
    const double begin = clock_seconds();
    pool_run(panel->pool, members, take_part, panel);
    adapt_team(panel, members, clock_seconds() - begin);
    panel->meetings += a.cols;
    return panel->info;
}

struct cpu_panel *cpu_panel_open(struct engine_pool *pool)
{
    const int slots = pool_team_limit(pool);
    struct cpu_panel *panel = calloc(1, sizeof *panel);
    struct slot *slot = aligned_alloc(CACHE_LINE, (size_t)slots * sizeof *slot);
    if (!panel || !slot) {
        free(panel);
        free(slot);
        return NULL;
    }
    for (int index = 0; index < slots; index++) {
        atomic_init(&slot[index].candidate[0].meeting, 0);
        atomic_init(&slot[index].candidate[1].meeting, 0);
    }
    panel->pool = pool;
    panel->slot = slot;
    panel->team = slots;
    panel->patience = MIN_PATIENCE;
    return panel;
}

void cpu_panel_close(struct cpu_panel *panel)
{
    if (panel)
        free(panel->slot);
    free(panel);
}
