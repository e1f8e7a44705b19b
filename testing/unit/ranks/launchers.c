#include "node/rank_placement.h"
#include "os/thread_limit.h"
#include "testing/support/tap.h"
#include "testing/unit/ranks/ranks_test.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define TASKS "SLURM_STEP_TASKS_PER_NODE="
#define SRUN "SLURM_PROCID=9 SLURM_LOCALID=1 " TASKS
#define OPEN_MPI "OMPI_COMM_WORLD_RANK=6 OMPI_COMM_WORLD_LOCAL_RANK=2 OMPI_COMM_WORLD_LOCAL_SIZE="
#define FLUX "FLUX_TASK_RANK=7 FLUX_TASK_LOCAL_ID=3 FLUX_JOB_SIZE="
#define HYDRA "PMI_RANK=5 MPI_LOCALNRANKS=3 MPI_LOCALRANKID="

/* The rank, then the local one and their number, then how many of those see its two GPUs. */
static const char *const examples[][2] = {
    {"", "alone"},
    {OPEN_MPI "4", "6 2/4 4"},
    {HYDRA "2", "5 2/3 3"},
    {"MPI_LOCALNRANKS=3\r MPI_LOCALRANKID=\t1", "1 1/3 3"},
    {"PALS_RANKID=11 PALS_LOCAL_RANKID=3 PALS_LOCAL_SIZE=8", "11 3/8 8"},
    {"PMI_RANK=11 PMI_LOCAL_RANK=3 PMI_LOCAL_SIZE=4", "11 3/4 4"},
    {SRUN "1 " FLUX "8 FLUX_JOB_NNODES=2", "7 3/4 4"},
    {FLUX "10 FLUX_JOB_NNODES=3", "7 3/4 4"},
    {FLUX "8", "FLUX_JOB_NNODES"},
    {SRUN "4", "9 1/4 4"},
    {SRUN "4(x2) SLURM_NODEID=1 SLURM_STEP_ID=0", "9 1/4 4"},
    {SRUN "2(x3),5,3(x2) SLURM_NODEID=2", "9 1/2 2"},
    {SRUN "2(x3),5,3(x2) SLURM_NODEID=3", "9 1/5 5"},
    {SRUN "2(x3),5,3(x2) SLURM_NODEID=5", "9 1/3 3"},
    {SRUN "4 SLURM_GPUS_PER_TASK=2", "9 1/4 1"},
    {SRUN "4 SLURM_GPUS_PER_TASK=a100:2 SLURM_GPUS_ON_NODE=2", "9 1/4 1"},
    {SRUN "2 SLURM_GPUS_PER_TASK=1", "9 1/2 2"}, /* --gpu-bind=none */
    {SRUN "8 SLURM_GPUS_ON_NODE=4", "9 1/8 4"},  /* --gpu-bind=closest */
    {SRUN "8 SLURM_GPUS_ON_NODE=2 SLURM_GPUS_PER_TASK=many", "9 1/8 8"},
    {"SLURM_PROCID=0 SLURM_LOCALID=0 SLURM_NODEID=0 SLURM_TASKS_PER_NODE=4", "alone"},
    {SRUN "4 SLURM_STEP_ID=4294967290", "alone"},
    {SRUN "2 SLURM_GPUS_PER_TASK=2 " OPEN_MPI "4", "6 2/4 4"},
    {SRUN "2 SLURM_GPUS_ON_NODE=8 " HYDRA "0", "5 0/3 3"},
    {SRUN "2 " OPEN_MPI "four", "OMPI_COMM_WORLD_LOCAL_SIZE"},
    {OPEN_MPI "0", "OMPI_COMM_WORLD_LOCAL_SIZE"},
    {OPEN_MPI "4097", "OMPI_COMM_WORLD_LOCAL_SIZE"},
    {OPEN_MPI "99999999999999999999", "OMPI_COMM_WORLD_LOCAL_SIZE"},
    {OPEN_MPI "2", "OMPI_COMM_WORLD_LOCAL_RANK"},
    {HYDRA "-1", "MPI_LOCALRANKID"},
    {HYDRA "1x", "MPI_LOCALRANKID"},
    {HYDRA, "MPI_LOCALRANKID"},
    {SRUN "4 SLURM_NODEID=x", "SLURM_NODEID"},
    {SRUN "4(x2) SLURM_NODEID=2", "SLURM_STEP_TASKS_PER_NODE"},
    {SRUN "4(x2", "SLURM_STEP_TASKS_PER_NODE"},
    {SRUN "4(x0)", "SLURM_STEP_TASKS_PER_NODE"},
    {SRUN "4,", "SLURM_STEP_TASKS_PER_NODE"},
    {SRUN "4;4", "SLURM_STEP_TASKS_PER_NODE"},
};

static void test_openmp(void)
{
    static const struct {
        const char *value;
        int threads;
    } values[] = {{"4", 4},  {"4,2", 4}, {" 3 , 2", 3}, {"+5", 5}, {"", 0},          {"0", 0},
                  {"-2", 0}, {"2.5", 0}, {"many", 0},   {",2", 0}, {"9999999999", 0}};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        setenv("OMP_NUM_THREADS", values[i].value, true);
        tap_check(threads_in_variable("OMP_NUM_THREADS") == values[i].threads,
                  "OMP_NUM_THREADS='%s' gives %d", values[i].value, values[i].threads);
    }
    unsetenv("OMP_NUM_THREADS");
}

/* In a session of its own, whose first terminal becomes its controlling one. */
static bool is_rank_under_pty(bool has_terminal)
{
    const pid_t child = fork();
    if (child == 0) {
        const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
        setsid();
        if (has_terminal && unlockpt(terminal) == 0)
            open(ptsname(terminal), O_RDWR);
        set_variables(SRUN "4 SLURM_PTY_PORT=4711");
        _exit(rank_from_environment().launcher == NULL);
    }
    int status = 0;
    return waitpid(child, &status, 0) == child && status == 0;
}

void test_launchers(void)
{
    for (size_t i = 0; i < sizeof examples / sizeof *examples; i++) {
        set_variables(examples[i][0]);
        const struct rank rank = rank_from_environment();
        unset_variables(examples[i][0]);
        char found[64] = "broken";
        if (rank.launcher)
            snprintf(found, sizeof found, "%d %d/%d %d", rank.world, rank.local, rank.locals,
                     ranks_sharing_gpus(&rank, 0, 2));
        else if (rank.world == 0 && rank.local == 0 && rank.locals == 1)
            snprintf(found, sizeof found, "%s", rank.fault ? rank.fault : "alone");
        if (!tap_check(strcmp(found, examples[i][1]) == 0, "launch %zu: %s", i, examples[i][1]))
            tap_note("%s gave %s", examples[i][0], found);
    }
    tap_check(!is_rank_under_pty(true) && is_rank_under_pty(false),
              "the shell of srun --pty is no rank, but the tasks of an srun in it are");
    test_openmp();
}
