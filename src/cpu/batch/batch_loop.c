#include "cpu/batch/batch_loop.h"

#include "cpu/batch/batch_pool.h"
#include "os/thread.h"

#include <stdatomic.h>
#include <stdlib.h>

/* A run is long enough to hide the cost of taking it, and short enough to end with the others. */
static const double SHORTEST_RUN_SECONDS = 1e-6, LONGEST_RUN_SECONDS = 200e-6;
enum { RUNS_PER_THREAD = 16, RUNS_AT_FIRST = 12 };

/* Each part begins with a long run of its own, which a repeated call finds in the same cache. The
 * members after those go to whoever comes first. */
struct loop { /* NOLINT(clang-analyzer-optin.performance.Padding): `next` has its own line */
    _Alignas(CACHE_LINE) struct call batch;
    int64_t first_run, run;
    _Alignas(CACHE_LINE) _Atomic int64_t next;
};

static void take_runs(void *context, int part, void *block)
{
    struct loop *loop = context;
    const struct member_scratch *scratch =
        members_scratch_in(block, &loop->batch, widest_vector_unit());
    const int64_t count = loop->batch.count;
    for (int64_t begin = part * loop->first_run, run = loop->first_run; begin < count;) {
        const struct call members = batch_part(&loop->batch, begin, min64(count, begin + run));
        members_run_in(&members, scratch);
        run = loop->run;
        begin = loop->next < count ? atomic_fetch_add(&loop->next, run) : count;
    }
}

/* In whole groups of members, and at least one. */
static int64_t run_of(int64_t members, int64_t group)
{
    return max64(1, members / group) * group;
}

static int run_on_pool(const struct call *batch, double each, int parts, void *block, size_t bytes)
{
    const int64_t group = members_at_once(batch), per_part = batch->count / parts;
    const int64_t longest = (int64_t)(LONGEST_RUN_SECONDS / each);
    const int64_t shortest = (int64_t)(SHORTEST_RUN_SECONDS / each);
    const int64_t first_run =
        run_of(min64(per_part * RUNS_AT_FIRST / RUNS_PER_THREAD, longest), group);
    const int64_t run =
        run_of(1 + max64(shortest, min64(per_part / RUNS_PER_THREAD, longest)), group);
    struct loop loop = {*batch, first_run, run, parts * first_run};
    return batch_pool_run(&(struct batch_pool_job){take_runs, &loop, parts, bytes}, block);
}

int batch_loop(const struct call *batch, int threads)
{
    const size_t bytes = members_scratch_bytes(batch, widest_vector_unit());
    void *block = malloc(bytes);
    if (!block)
        return 0;
    const double each = member_seconds(batch);
    int used = 1;
    /* While the pool is another caller's, this one goes on alone, and asks again after each run. */
    for (struct call rest = *batch; rest.count > 0;) {
        const double seconds = each * (double)rest.count;
        const int most = seconds < batch_pool_least_seconds
                             ? 1
                             : (int)min64(threads, ceil_div(rest.count, members_at_once(batch)));
        const int parts = most > 1 ? batch_pool_reserve(seconds, most) : 0;
        if (parts > 0) {
            used = run_on_pool(&rest, each, parts, block, bytes);
            break;
        }
        const int64_t end = min64(rest.count, 1 + (int64_t)(LONGEST_RUN_SECONDS / each));
        const struct call run = batch_part(&rest, 0, end);
        members_run_in(&run, members_scratch_in(block, batch, widest_vector_unit()));
        rest = batch_part(&rest, end, rest.count);
    }
    free(block);
    return used;
}
