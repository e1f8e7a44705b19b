/* The input is the arguments of `luge bench`, with | between them. That includes its variants. */
#include "tools/bench/options.h"
#include "testing/unit/fuzz/target.h"
#include "tools/bench/implementations/with_luge.h"
#include "tools/message.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_ARGUMENTS = 40, MOST_NUMBER = 1 << 24, RETURNED = -1 };

/* clang-format off */
const char *const fuzz_pieces[] = {
    "|--batch", "|--steps", "|--simulate", "|--overhead", "|--csv", "|--no-warm-up", "|--no-memory",
    "|-rgetrf", "|-r|geinv", "|--routines=getc2", ",gesv", ",getrs", "|-pd", ",z", "|-n8",
    "|--sizes=1-", "|-cluge", ",openblas", "|--count=3", "|--family=sweep_killer", "|--nrhs=2",
    "|--extra-ld=0", "|--repeats=1", "|--openblas-limit=9", "|--gpus=1", "|--peer=pcie",
    "|--peer=4", "|--gpus-per-link=2", "|--host-bandwidth=7", "|--cores=3", "|--measure-limit=5", "|--slowdown=50",
    "|--vary=LUGE_BLOCK=4", "|--gemm",
    "|--variant=", "|--variant=LUGE_BLOCK=6", " LUGE_MEMORY=4G", " LUGE_STRICT=0",
    " luge_devices=none", "|--help", "|--", "|", ",", "-", "=", " ", "0", "7", "1024", "16777216",
    NULL};
/* clang-format on */

static jmp_buf ending;
static bool is_parsing;
static int exit_status;

/* The linker sends the parser's exit() here. */
_Noreturn void __real_exit(int status);
_Noreturn void __wrap_exit(int status);

void __wrap_exit(int status)
{
    if (!is_parsing)
        __real_exit(status);
    exit_status = status;
    longjmp(ending, 1);
}

static int status_of_parsing(int argc, char **argv, struct options *options)
{
    exit_status = RETURNED;
    is_parsing = true;
    if (setjmp(ending) == 0)
        options_parse(argc, argv, options);
    is_parsing = false;
    return exit_status;
}

static bool is_accepted(int argc, char **argv, struct options *options)
{
    FILE *const real_stdout = stdout, *const real_stderr = stderr;
    char *output = NULL, *complaint = NULL;
    size_t output_size = 0, complaint_size = 0;
    stdout = allocated(open_memstream(&output, &output_size));
    stderr = allocated(open_memstream(&complaint, &complaint_size));
    const int status = status_of_parsing(argc, argv, options);
    fclose(stdout);
    fclose(stderr);
    stdout = real_stdout;
    stderr = real_stderr;

    require(status == RETURNED || status == EXIT_SUCCESS || status == EXIT_USAGE,
            "the exit status is a documented one");
    require((output_size > 0) == (status == EXIT_SUCCESS), "only --help writes to stdout");
    require(status == EXIT_USAGE ? strstr(complaint, "\nSee '") != NULL : complaint_size == 0,
            "a refusal, and nothing else, gives a reason and points to --help");
    free(output);
    free(complaint);
    return status == RETURNED;
}

static void require_items(const struct list *list, int64_t least, int64_t most,
                          const char *property)
{
    require(0 <= list->count && list->count <= MAX_LIST, "a list fits");
    for (int i = 0; i < list->count; i++)
        require(least <= list->item[i] && list->item[i] <= most, property);
}

static void require_names_exist(const struct options *options)
{
    const bool is_batch = options->mode == MODE_BATCH;
    const unsigned single_set = options->mode == MODE_OVERHEAD ? FOR_OVERHEAD : FOR_DENSE;
    int known = 0;
    while ((is_batch ? batch_implementations : dense_implementations)[known])
        known++;
    require(options->tasks.count > 0 && options->precisions.count > 0, "there is work to do");
    require_items(&options->tasks, 0, TASK_COUNT - 1, "routines exist");
    for (int i = 0; i < options->tasks.count; i++)
        require(tasks[options->tasks.item[i]].sets & (is_batch ? FOR_BATCH : single_set),
                "routines are the mode's");
    require_items(&options->implementations, 0, known - 1, "contenders are the mode's");
    require_items(&options->precisions, 0, PRECISION_COUNT - 1, "precisions exist");
}

static void require_numbers_in_range(const struct options *options)
{
    const struct server *server = &options->server;
    const struct list positive = {
        4, {options->nrhs, options->repeats, server->cores, server->gpus_per_link}};
    const struct list others = {
        4, {options->extra_ld, options->openblas_limit, options->measure_limit, options->slowdown}};
    require_items(&positive, 1, MOST_NUMBER, "counts are in range");
    require_items(&others, 0, MOST_NUMBER, "limits are in range");
    require_items(&options->sizes, 1, MOST_NUMBER, "sizes are in range");
    require_items(&options->counts, 1, MOST_NUMBER, "the lengths of batches are in range");
    require_items(&options->gpus, 1, MAX_DEVICES, "numbers of GPUs are in range");
    require(server->nvlink_rate > 0 && server->memory_rate > 0, "rates are positive");
}

static void require_variants_apply(const struct options *options)
{
    for (int i = 0; i < options->variant_count; i++) {
        luge_context *context = allocated(luge_context_create());
        require(set_variant(context, options->variants[i], MAY_FORWARD),
                "the library takes a variant that the command took");
        luge_context_destroy(context);
    }
}

bool fuzz_check(const char *input)
{
    static struct options options;
    char *copy = allocated(strdup(input)), *rest = copy + (*copy == '|');
    char *argv[MOST_ARGUMENTS + 1] = {"luge bench"};
    int argc = 1;
    while (rest && argc < MOST_ARGUMENTS)
        argv[argc++] = strsep(&rest, "|");
    const bool accepted = is_accepted(argc, argv, &options);
    if (accepted) {
        require_names_exist(&options);
        require_numbers_in_range(&options);
        require_variants_apply(&options);
    }
    free(copy);
    return accepted;
}
