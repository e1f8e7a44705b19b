/* Every rank of a node works out its GPUs alone, and the results must fit together. */
#include "base/view.h"
#include "node/rank_placement.h"
#include "testing/support/tap.h"
#include "testing/unit/ranks/ranks_test.h"

#include <limits.h>

enum mapping { UNBOUND, PACKED, SPREAD, QUOTAS, IN_TURN, MAPPINGS };
static const char *const mapping_names[] = {"unbound", "packed", "spread", "a quota per socket",
                                            "in turn"};

struct job {
    enum mapping mapping;
    int sockets, socket_cores, gpus, ranks;
    int width;        /* cores of each rank */
    bool is_lopsided; /* all GPUs are on the last socket */
};

/* Neighbouring numbers are on different sockets. */
static int socket_of_gpu(const struct job *job, int gpu)
{
    return job->is_lopsided ? job->sockets - 1 : gpu % job->sockets;
}

static struct binding binding_of(const struct job *job, int rank)
{
    const int all = job->sockets * job->socket_cores,
              quota = (int)ceil_div(job->ranks, job->sockets);
    struct binding binding = {job->sockets, job->socket_cores, .cores = job->width};
    const int step = job->width % job->socket_cores; /* whole sockets are shared */
    switch (job->mapping) {
    case UNBOUND:
        binding.cores = all;
        break;
    case PACKED:
        binding.first = rank * job->width % all;
        break;
    case SPREAD:
        binding.first = rank * all / job->ranks / job->width * job->width;
        break;
    case QUOTAS:
        binding.first = rank / quota * job->socket_cores + rank % quota * step % job->socket_cores;
        break;
    default:
        binding.first = rank % job->sockets * job->socket_cores +
                        rank / job->sockets * step % job->socket_cores;
    }
    return binding;
}

static struct gpu_assignment assignment_of(const struct job *job, int local)
{
    struct gpu_location location[MAX_DEVICES];
    for (int gpu = 0; gpu < job->gpus; gpu++)
        location[gpu] = (struct gpu_location){socket_of_gpu(job, gpu) * job->socket_cores, gpu};
    const struct rank rank = {"test", .local = local, .locals = job->ranks};
    return assign_gpus(&rank, job->ranks, binding_of(job, local), location, job->gpus);
}

static bool is_even_part(int part, int whole, int parts)
{
    return max64(1, whole / parts) <= part && part <= ceil_div(whole, parts);
}

/* Every rank must also know how many others are on each GPU. */
static bool is_balanced(const struct job *job)
{
    int users[MAX_DEVICES] = {0};
    const struct gpu_assignment first = assignment_of(job, 0);
    bool is_right = true;
    for (int rank = 0; rank < job->ranks; rank++) {
        const struct gpu_assignment assignment = assignment_of(job, rank);
        is_right &= is_even_part(assignment.own, job->gpus, job->ranks);
        for (int i = 0; i < assignment.own; i++) {
            users[assignment.gpu[i]]++;
            is_right &= assignment.ranks[assignment.gpu[i]] == first.ranks[assignment.gpu[i]];
        }
    }
    for (int gpu = 0; gpu < job->gpus; gpu++)
        is_right &=
            users[gpu] == first.ranks[gpu] && is_even_part(users[gpu], job->ranks, job->gpus);
    return is_right;
}

/* Where both sockets have equal numbers of ranks and of GPUs. */
static bool is_near_if_possible(const struct job *job)
{
    const bool is_full = job->ranks * job->width == job->sockets * job->socket_cores;
    const bool is_crowded = job->ranks * job->width > job->sockets * job->socket_cores;
    if (job->sockets != 2 || job->ranks % 2 != 0 || job->gpus % 2 != 0 || job->is_lopsided ||
        job->mapping == UNBOUND || (job->mapping == PACKED && !is_full) ||
        (is_crowded && job->width < job->socket_cores))
        return true;
    for (int rank = 0; rank < job->ranks; rank++) {
        const struct gpu_assignment assignment = assignment_of(job, rank);
        for (int i = 0; i < assignment.own; i++)
            if (socket_of_gpu(job, assignment.gpu[i]) !=
                binding_of(job, rank).first / job->socket_cores)
                return false;
    }
    return true;
}

static bool holds_for_all_launches(struct job job, bool (*holds)(const struct job *))
{
    for (job.ranks = 1; job.ranks <= job.sockets * job.socket_cores + 3; job.ranks++) {
        for (job.width = 1; job.width <= job.socket_cores; job.width++) {
            if (job.socket_cores % job.width != 0 || holds(&job))
                continue;
            tap_note("%d sockets of %d cores, %d GPUs, %d ranks of %d cores", job.sockets,
                     job.socket_cores, job.gpus, job.ranks, job.width);
            return false;
        }
    }
    return true;
}

static bool holds_on_all_machines(enum mapping mapping, bool (*holds)(const struct job *))
{
    struct job job = {.mapping = mapping};
    for (job.sockets = 1; job.sockets <= 4; job.sockets *= 2)
        for (job.socket_cores = 4; job.socket_cores <= 12; job.socket_cores += 4)
            for (int gpus = 0; gpus < 16; gpus++) {
                job.gpus = 1 + gpus / 2;
                job.is_lopsided = gpus % 2;
                if (!holds_for_all_launches(job, holds))
                    return false;
            }
    return true;
}

/* The ranks take all that they may, one after another, of a GPU of which the program has some. */
static void test_memory(int ranks, int64_t percent_taken)
{
    const int64_t total = INT64_C(80) << 30, at_first = total - total * percent_taken / 100;
    const int64_t even = at_first / ranks;
    int64_t room = at_first, least = INT64_MAX, most = 0;
    for (int rank = 0; rank < ranks; rank++) {
        const int64_t share = assign_memory(room, total, ranks);
        least = min64(least, share);
        most = max64(most, share);
        room -= share;
    }
    tap_check(room >= 0 && least >= even * 3 / 4 && most <= even + ranks,
              "%d ranks split a GPU evenly, of which %d%% is taken", ranks, (int)percent_taken);
}

void test_assignment(void)
{
    for (int mapping = 0; mapping < MAPPINGS; mapping++) {
        tap_check(holds_on_all_machines((enum mapping)mapping, is_balanced),
                  "%s: the GPUs are assigned evenly", mapping_names[mapping]);
        if (mapping != UNBOUND)
            tap_check(holds_on_all_machines((enum mapping)mapping, is_near_if_possible),
                      "%s: ranks get their own socket's GPUs", mapping_names[mapping]);
    }
    for (int ranks = 1; ranks <= 16; ranks += 1 + ranks / 4) {
        test_memory(ranks, 1);
        test_memory(ranks, 90 / ranks);
    }
    tap_check(assign_memory(1000, 10000, 2) < 1000,
              "no rank takes all that is left of a shared GPU");
}
