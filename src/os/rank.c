#include "os/rank.h"

#include "base/text.h"
#include "os/descriptors.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct launcher {
    const char *name, *world, *local, *locals;
};

/* Slurm is last, since the ranks of an mpirun inherit the variables of the job around it. */
static const struct launcher launchers[] = {
    {"Open MPI", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_LOCAL_RANK",
     "OMPI_COMM_WORLD_LOCAL_SIZE"},
    {"MPICH or Intel MPI", "PMI_RANK", "MPI_LOCALRANKID", "MPI_LOCALNRANKS"},
    {"Cray PALS", "PALS_RANKID", "PALS_LOCAL_RANKID", "PALS_LOCAL_SIZE"},
    {"PMI", "PMI_RANK", "PMI_LOCAL_RANK", "PMI_LOCAL_SIZE"},
};
static const struct launcher flux = {"Flux", "FLUX_TASK_RANK", "FLUX_TASK_LOCAL_ID",
                                     "FLUX_JOB_SIZE"};
static const struct launcher slurm = {"Slurm", "SLURM_PROCID", "SLURM_LOCALID",
                                      "SLURM_STEP_TASKS_PER_NODE"};

static struct word variable(const char *name)
{
    const char *value = getenv(name); /* NOLINT(concurrency-mt-unsafe): like the settings */
    return word_trimmed(value ? value : "");
}

static bool is_set(const char *name)
{
    return !word_is_empty(variable(name));
}

static int number_in(struct word value, int otherwise)
{
    int64_t number = 0;
    const bool is_number = word_take_integer(&value, INT_MAX, &number) && word_is_empty(value);
    return is_number ? (int)number : otherwise;
}

/* "2(x3),1" is two tasks on each of the first three nodes, and one on the fourth. 0 if unknown. */
static int tasks_on_node(struct word list, int64_t node)
{
    int64_t found = 0;
    do {
        int64_t tasks = 0, nodes = 1;
        if (!word_take_integer(&list, INT_MAX, &tasks) ||
            (word_take(&list, "(x") &&
             !(word_take_integer(&list, INT_MAX, &nodes) && word_take(&list, ")"))))
            return 0;
        if (0 <= node && node < nodes)
            found = tasks;
        node -= nodes;
    } while (word_take(&list, ","));
    return word_is_empty(list) ? (int)found : 0;
}

static struct rank lone_process(const char *fault)
{
    return (struct rank){.fault = fault, .locals = 1};
}

static struct rank rank_under(const struct launcher *launcher, int locals)
{
    const int local = number_in(variable(launcher->local), -1);
    if (locals < 1 || locals > MAX_LOCAL_RANKS)
        return lone_process(launcher->locals);
    if (local < 0 || local >= locals)
        return lone_process(launcher->local);
    return (struct rank){launcher->name, .world = number_in(variable(launcher->world), local),
                         .local = local, .locals = locals};
}

/* Flux does not say how many tasks a node has. It deals them as evenly as it can, so none has more.
 */
static struct rank rank_under_flux(void)
{
    const int tasks = number_in(variable(flux.locals), 0);
    const int nodes = number_in(variable("FLUX_JOB_NNODES"), 0);
    return nodes < 1 ? lone_process("FLUX_JOB_NNODES")
                     : rank_under(&flux, tasks / nodes + (tasks % nodes > 0));
}

/* The tasks of an srun that is typed into such a shell inherit the variable, but have no terminal.
 */
static bool is_under_shell_of_srun(void)
{
    if (!is_set("SLURM_PTY_PORT"))
        return false;
    RESERVE_STANDARD_DESCRIPTORS();
    FILE *terminal = fopen("/dev/tty", "rce");
    return terminal && fclose(terminal) == 0;
}

/* A batch script has a task's variables but no step's. The step of salloc's shell has a number near
 * 2^32, or a negative one. */
static bool is_task_of_srun(void)
{
    return is_set(slurm.locals) && !is_under_shell_of_srun() &&
           (!is_set("SLURM_STEP_ID") || number_in(variable("SLURM_STEP_ID"), -1) >= 0);
}

/* "2", or "a100:2". */
static int gpus_in(struct word value)
{
    const char *colon = strrchr(value.begin, ':');
    return number_in((struct word){colon ? colon + 1 : value.begin, value.end}, 0);
}

static struct rank rank_under_srun(void)
{
    const int node = is_set("SLURM_NODEID") ? number_in(variable("SLURM_NODEID"), -1) : 0;
    if (node < 0)
        return lone_process("SLURM_NODEID");
    struct rank rank = rank_under(&slurm, tasks_on_node(variable(slurm.locals), node));
    rank.gpus_per_rank = gpus_in(variable("SLURM_GPUS_PER_TASK"));
    rank.gpus_on_node = gpus_in(variable("SLURM_GPUS_ON_NODE"));
    return rank;
}

struct rank rank_from_environment(void)
{
    for (size_t i = 0; i < sizeof launchers / sizeof *launchers; i++)
        if (is_set(launchers[i].local) || is_set(launchers[i].locals))
            return rank_under(&launchers[i], number_in(variable(launchers[i].locals), 0));
    if (is_set(flux.local))
        return rank_under_flux();
    return is_task_of_srun() ? rank_under_srun() : lone_process(NULL);
}

bool rank_has_one_program(void)
{
    return number_in(variable("OMPI_NUM_APP_CTX"), 0) == 1;
}

bool rank_knows_that_all_preload(void)
{
    const int ranks = number_in(variable("OMPI_COMM_WORLD_SIZE"), 1);
    return ranks == 1 || !strstr(variable("LD_PRELOAD").begin, "libluge-scalapack") ||
           number_in(variable(EVERY_RANK_VARIABLE), 0) == 1 ||
           (rank_has_one_program() && ranks == rank_of_process()->locals);
}

static struct rank own;

static void read_own(void)
{
    own = rank_from_environment();
}

const struct rank *rank_of_process(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_own);
    return &own;
}
