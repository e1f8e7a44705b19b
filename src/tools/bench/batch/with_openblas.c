/* OpenBLAS in a loop on every core, each with an equal share of the members. ?getc2 stands for
 * both kinds of full pivoting. */
#include "tools/bench/with_openblas.h"

#include "os/thread.h"
#include "tools/bench/batch/entrant.h"
#include "tools/bench/parallel.h"
#include "tools/message.h"

#include <stdatomic.h>
#include <stdlib.h>

struct player {
    struct team *team;
    pthread_t thread;
    void *workspace;
};

/* As OpenMP's under an active wait policy, its threads spin from one loop to the next. */
struct team {
    _Alignas(CACHE_LINE) _Atomic int64_t at_work;
    _Alignas(CACHE_LINE) _Atomic int64_t round; /* negative to end */
    struct lapack lapack;
    const struct batch *work;
    int64_t size, started;
    struct player *players; /* the first is the calling thread */
    int openblas_threads;
};

static int solve_member(const struct team *team, int64_t index, void *workspace)
{
    const struct lapack *lapack = &team->lapack;
    const struct batch *work = team->work;
    const struct view a = batch_matrix(work, &work->a, index);
    int32_t *pivots = member_integers(&work->row_pivots, index);
    if (work->routine == ROUTINE_GETRS)
        return lapack_getrs(lapack, a, pivots, batch_matrix(work, &work->b, index));
    if (work->pivoting != PIVOTING_PARTIAL)
        return lapack_getc2(lapack, a, pivots, member_integers(&work->col_pivots, index));
    const int info = work->routine == ROUTINE_GETRI ? 0 : lapack_getrf(lapack, a, pivots);
    if (info != 0 || work->routine == ROUTINE_GETRF)
        return info;
    return lapack_getri(lapack, a, pivots, workspace);
}

static void solve_share(const struct player *player)
{
    const struct team *team = player->team;
    const struct batch *work = team->work;
    const int64_t share = player - team->players, end = (share + 1) * work->count / team->size;
    for (int64_t k = share * work->count / team->size; k < end; k++)
        *member_integers(&work->info, k) = solve_member(team, k, player->workspace);
}

static void *play(void *argument)
{
    const struct player *player = argument;
    struct team *team = player->team;
    for (int64_t played = 0;; played++) {
        for (unsigned turns = 0; team->round == played;)
            thread_spin(&turns);
        if (team->round < 0)
            return NULL;
        solve_share(player);
        team->at_work--;
    }
}

static bool open_team(struct heat *heat)
{
    const int64_t size = min64(usable_cpus(), heat->work.count);
    struct team *team = heat->trial.state = allocated(aligned_alloc(CACHE_LINE, sizeof *team));
    *team = (struct team){.lapack = lapack_in(openblas_library(), heat->work.type),
                          .work = &heat->work,
                          .size = size,
                          .players = allocated(calloc((size_t)size, sizeof *team->players))};
    team->openblas_threads = openblas_share_cores(size);
    for (; team->started < size; team->started++) {
        struct player *player = &team->players[team->started];
        player->team = team;
        player->workspace = lapack_work_for(batch_matrix(&heat->work, &heat->work.a, 0));
        if (team->started > 0 && !thread_start(&player->thread, play, player))
            return trial_stop(&heat->trial, VERDICT_SKIPPED, "cannot start its threads");
    }
    return true;
}

static bool run_team(struct heat *heat)
{
    struct team *team = heat->trial.state;
    team->at_work = team->size - 1;
    team->round++;
    solve_share(&team->players[0]);
    for (unsigned turns = 0; team->at_work > 0;)
        thread_spin(&turns);
    return true;
}

static void close_team(struct heat *heat)
{
    struct team *team = heat->trial.state;
    team->round = -1;
    for (int64_t player = 0; player < team->size; player++) {
        if (player > 0 && player < team->started)
            pthread_join(team->players[player].thread, NULL);
        free(team->players[player].workspace);
    }
    openblas_restore_threads(team->openblas_threads);
    free(team->players);
    free(team);
}

const struct entrant openblas_looped = {
    .name = "openblas",
    .site = &host_site,
    .is_slow = true,
    .open = open_team,
    .run = run_team,
    .close = close_team,
};
