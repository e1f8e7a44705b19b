/* OpenBLAS. A single matrix runs on OpenBLAS's own threads. A batch is a loop on every core, each
 * with an equal share of the members. */
#include "os/thread.h"
#include "tools/bench/implementation.h"
#include "tools/measure/lapack.h"
#include "tools/measure/parallel.h"
#include "tools/message.h"

#include <stdatomic.h>
#include <stdlib.h>

/* As OpenMP's under an active wait policy, its threads spin from one loop to the next. */
struct team {
    _Alignas(CACHE_LINE) _Atomic int64_t at_work;
    _Alignas(CACHE_LINE) _Atomic int64_t round; /* negative to end */
    _Atomic int64_t last_share;                 /* that a thread has taken; the caller's is 0 */
    const struct problem *problem;
    int64_t size;
    struct call_binding *lapack; /* one for each share, with a workspace of its own */
    struct threads helpers;
    int openblas_threads;
};

static void solve_share(const struct team *team, int64_t share)
{
    struct problem rest = *team->problem;
    const int64_t begin = share * rest.count / team->size;
    const int64_t end = (share + 1) * rest.count / team->size;
    problem_advance(&rest, begin);
    for (int64_t k = begin; k < end; k++, problem_advance(&rest, 1))
        *rest.info = binding_run(&team->lapack[share], &rest);
}

static void *serve(void *argument)
{
    struct team *team = argument;
    const int64_t share = ++team->last_share;
    for (int64_t done = 0;; done++) {
        for (unsigned turns = 0; team->round == done;)
            thread_spin(&turns);
        if (team->round < 0)
            return NULL;
        solve_share(team, share);
        team->at_work--;
    }
}

static bool open_team(struct run *run)
{
    if (!openblas_is_loaded())
        return run_stop(run, VERDICT_SKIPPED, "the library did not load");
    const int64_t size = min64(usable_cpus(), run->problem.count);
    struct team *team = run->state = allocated(aligned_alloc(CACHE_LINE, sizeof *team));
    *team = (struct team){.problem = &run->problem,
                          .size = size,
                          .lapack = allocated(calloc((size_t)size, sizeof *team->lapack)),
                          .openblas_threads = openblas_share_cores(size)};
    for (int64_t share = 0; share < size; share++)
        team->lapack[share] = lapack_bind(openblas_library(), &run->problem);
    team->helpers = threads_start(size - 1, serve, team);
    if (team->helpers.count < size - 1)
        return run_stop(run, VERDICT_SKIPPED, "cannot start its threads");
    return run_bind(run, team->lapack[0]);
}

static bool call_team(struct run *run)
{
    struct team *team = run->state;
    team->at_work = team->size - 1;
    team->round++;
    solve_share(team, 0);
    for (unsigned turns = 0; team->at_work > 0;)
        thread_spin(&turns);
    return run->problem.is_batch || *run->problem.info == 0 ||
           run_stop(run, VERDICT_FAILED, "INFO is %d", *run->problem.info);
}

static void close_team(struct run *run)
{
    struct team *team = run->state;
    if (!team)
        return;
    team->round = -1;
    threads_join(team->helpers);
    openblas_restore_threads(team->openblas_threads);
    for (int64_t share = 0; share < team->size; share++)
        free(team->lapack[share].context);
    free(team->lapack);
    free(team);
}

const struct implementation openblas = {"openblas", .is_slow = true, .open = open_team,
                                        .call = call_team, .close = close_team};
