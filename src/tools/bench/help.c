/* luge bench --help. */
#include "tools/bench/options.h"
#include "tools/message.h"

#include <stdio.h>
#include <stdlib.h>

static void print_end_of_help(const struct server *server)
{
    printf("The simulated server, for --steps and --simulate:\n"
           "      --gpus=LIST        Numbers of GPUs [1 to 8; for --steps only one, 4]\n"
           "      --peer=LINK        NVLink's GB/s, or pcie, or none [%.0f]\n"
           "      --gpus-per-link=N  GPUs that share a link to the host [%d]\n"
           "      --host-bandwidth=N Of host memory, in GB/s [%.0f]\n"
           "      --cores=N          CPU cores [%d]\n"
           "      --measure-limit=N  Check --simulate against real runs up to this order [32768]\n"
           "      --slowdown=N       With --simulate: make the GPUs N times slower, and show what\n"
           "                         LUGE_STEAL gains over 0 [--gpus=1]\n\n"
           "The exit status is 1 if a result is wrong or a contender fails, and 2 after a bad "
           "option.\n",
           1e-9 * server->nvlink_rate, server->gpus_per_link, 1e-9 * server->memory_rate,
           server->cores);
}

void print_bench_help(const struct server *server)
{
    char dense_tasks[LINE_SIZE], names[LINE_SIZE], batch_tasks[LINE_SIZE], batch_names[LINE_SIZE];
    char overhead_tasks[LINE_SIZE];
    join_names(names_in(MODE_OVERHEAD).task, overhead_tasks);
    join_names(names_in(MODE_BATCH).task, batch_tasks);
    join_names(names_in(MODE_BATCH).implementation, batch_names);
    join_names(names_in(MODE_DENSE).task, dense_tasks);
    join_names(names_in(MODE_DENSE).implementation, names);
    printf(
        "Usage: luge bench [OPTION...]\n\n"
        "Times luge beside its peers on random matrices, and checks every timed result.\n"
        "A LIST has commas between its items, and takes ranges of numbers such as 1-128.\n"
        "Defaults are in brackets.\n\n"
        "  -r, --routines=LIST    %s [getrf,getrf+getri]\n"
        "  -p, --precisions=LIST  s, d, c, z [d]\n"
        "  -n, --sizes=LIST       Orders [2048,4096,8192,16384; without a GPU 512,1024]\n"
        "  -c, --contenders=LIST  %s [all that can run]\n"
        "      --variant=SETTINGS Also time luge with, say, 'LUGE_BLOCK=512 LUGE_MEMORY=4G';\n"
        "                         may be repeated\n"
        "      --vary=NAME=LIST   Time luge with each value of one setting, taking turns, as in\n"
        "                         LUGE_GREEN=off,threads\n"
        "      --nrhs=N           Right-hand sides of the solves [1]\n"
        "      --extra-ld=N       Make the leading dimension n + N [0]\n"
        "      --repeats=N        Timed runs, of which the best counts [3]\n"
        "      --no-warm-up       Leave out the untimed run before them\n"
        "      --no-memory        Do not measure luge's memory, which saves 2 seconds a row\n"
        "      --openblas-limit=N Skip OpenBLAS above this order [8192]\n"
        "      --csv              Print CSV, and describe the machine on stderr\n"
        "      --overhead         Measure instead what luge adds to a small call and to the\n"
        "                         start of a process, and with --sizes to these at each:\n"
        "                         -r %s [getrf]\n"
        "      --callers=N        Time instead calls from N threads at once [-r gesv -n 2048]\n"
        "      --batch            Time instead batches of small matrices\n"
        "      --steps            Time instead geinv as it gains its techniques one by one\n"
        "      --gemm             Time instead the generated GEMM beside cuBLAS's [-n 16384]\n"
        "      --simulate         Predict instead the times on several GPUs\n"
        "                         [-r getrf,geinv -n 16384,32768,64000]\n\n"
        "With --batch:\n"
        "  -r, --routines=LIST    %s [getrf,geinv]\n"
        "  -n, --sizes=LIST       Orders [8,16,24,32]\n"
        "  -c, --contenders=LIST  %s [all that can run]\n"
        "      --count=LIST       Matrices in a batch [a million, or what fits; without a GPU "
        "10000]\n"
        "      --family=NAME      random, or sweep_killer, which is hard to invert [random]\n"
        "      --round-trip       Time resident calls on the host, until their stream has "
        "finished\n"
        "      --nrhs=N           Right-hand sides for getrs and potrs [1]\n"
        "      --repeats=N        Timed runs [up to 20, the more the shorter they are]\n\n",
        dense_tasks, names, overhead_tasks, batch_tasks, batch_names);
    print_end_of_help(server);
    flush_output();
    exit(EXIT_SUCCESS);
}
