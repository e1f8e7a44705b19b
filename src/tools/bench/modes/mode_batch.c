/* luge bench --batch: every implementation on each batch, in the memory space that it needs. */
#include "tools/bench/memory_space.h"
#include "tools/bench/modes/batch_report.h"
#include "tools/measure/lapack.h"

#include <err.h>
#include <string.h>

/* The rest of the free memory is left to luge, cuBLAS and the checks. */
static const double MEMORY_SHARE = 0.7;

/* The host's, and then the GPU's, so that `needs_gpu` is the index. */
enum { SPACES = 2 };

struct space_use {
    const struct memory_space *space; /* null if no implementation can use it */
    double limit;                     /* bytes */
    struct run opened;                /* what each run there begins as */
};

struct batches {
    struct bench *bench;
    bool shrinks; /* the count is not the user's, and is halved until the batch fits */
    struct space_use use[SPACES];
};

static bool fits(const struct space_use *use, const struct problem *batch)
{
    return !use->space || use->space->bytes_needed(batch) <= use->limit;
}

static struct problem batch_numbered(const struct batches *batches, int64_t number)
{
    struct problem batch = problem_numbered(&batches->bench->options, number);
    for (int s = 0; s < SPACES && batches->shrinks; s++)
        while (batch.count > 1 && !fits(&batches->use[s], &batch))
            batch.count /= 2;
    return batch;
}

static void choose_spaces(struct batches *batches)
{
    for (int index = 0; index < BATCH_COUNT; index++) {
        if (!is_chosen(batches->bench, index))
            continue;
        const struct implementation *implementation = batch_implementations[index];
        struct space_use *use = &batches->use[implementation->needs_gpu];
        if (implementation->needs_gpu && batches->bench->platform.gpu.count == 0) {
            run_stop(&use->opened, VERDICT_SKIPPED, "no GPU");
        } else if (!use->space) {
            use->space = memory_space_of(implementation);
            use->limit = MEMORY_SHARE * use->space->bytes_available();
        }
    }
}

static void open_space(const struct batches *batches, struct space_use *use)
{
    double bytes = 1;
    for (int64_t number = 0; number < problem_count(&batches->bench->options); number++) {
        const struct problem batch = batch_numbered(batches, number);
        if (fits(use, &batch))
            bytes = fmax(bytes, use->space->bytes_needed(&batch));
    }
    use->space->open(&use->opened, (size_t)bytes);
}

/* The inputs are made only once the batch fits somewhere. */
static struct run place_batch(const struct space_use *use, const struct problem *batch,
                              struct inputs *inputs, const struct options *options)
{
    struct run run = use->opened;
    run.problem = *batch;
    run.inputs = inputs;
    run.is_round_trip = options->is_round_trip;
    if (!fits(use, batch))
        run_stop(&run, VERDICT_SKIPPED, "%.1f GiB do not fit",
                 use->space->bytes_needed(batch) / 0x1p30);
    if (use->space && run.verdict == VERDICT_OK) {
        if (inputs->given.count == 0)
            *inputs = inputs_create(batch, (enum family)options->family);
        use->space->place(&run);
    }
    return run;
}

static void time_implementation(struct bench *bench, int index, const struct run placed[SPACES],
                                struct batch_row *row)
{
    struct run run = placed[batch_implementations[index]->needs_gpu];
    run.implementation = batch_implementations[index];
    run.variant = row->variant > 0 ? bench->options.variants[row->variant - 1] : "";
    if (run.verdict == VERDICT_OK)
        row->figures[index] = time_batch(&run, &bench->options);
    if (index == BATCH_LUGE)
        memcpy(row->route, run.route, sizeof row->route);

    row->verdict[index] = run.verdict;
    bench->has_failure |= run.verdict == VERDICT_FAILED;
    if (run.verdict != VERDICT_OK) {
        char description[LINE_SIZE];
        batch_row_describe(row, description);
        warnx("%s: %s %s: %s", description, run.implementation->name, verdict_names[run.verdict],
              run.reason);
    }
}

/* A variant's row keeps the peers' figures from the first. */
static void time_problem(const struct batches *batches, struct problem batch)
{
    struct bench *bench = batches->bench;
    struct inputs inputs = {0};
    struct run placed[SPACES];
    for (int s = 0; s < SPACES; s++)
        placed[s] = place_batch(&batches->use[s], &batch, &inputs, &bench->options);
    struct batch_row row = {.problem = batch};
    for (int index = 0; index < BATCH_COUNT; index++)
        row.figures[index] = no_figures;
    for (; row.variant <= bench->options.variant_count; row.variant++) {
        for (int i = 0; i < BATCH_COUNT; i++)
            if (is_chosen(bench, i) && (row.variant == 0 || batch_implementations[i]->is_luge))
                time_implementation(bench, i, placed, &row);
        batch_report_row(&bench->report, &row);
    }
    inputs_free(&inputs);
}

void mode_batch(struct bench *bench)
{
    struct options *options = &bench->options;
    struct batches batches = {bench, .shrinks = options->counts.count == 0};
    list_default(&options->sizes, "8,16,24,32", NULL);
    list_default(&options->counts, bench->platform.gpu.count > 0 ? "1000000" : "10000", NULL);
    bench->platform.luge_devices = NULL; /* luge chooses its own route here */
    platform_print(&bench->platform, bench->report.notes);
    (void)openblas_library(); /* every check needs it */

    choose_spaces(&batches);
    for (struct space_use *use = batches.use; use < batches.use + SPACES; use++)
        if (use->space)
            open_space(&batches, use);
    batch_report_begin(bench);
    for (int64_t number = 0; number < problem_count(options); number++)
        time_problem(&batches, batch_numbered(&batches, number));
    batch_report_end(&bench->report);
    for (struct space_use *use = batches.use; use < batches.use + SPACES; use++)
        if (use->space)
            use->space->close(&use->opened);
}
