#include "tools/bench/batch/meet.h"

#include "tools/bench/batch/scoreboard.h"
#include "tools/bench/platform.h"
#include "tools/bench/with_openblas.h"

#include <err.h>
#include <math.h>
#include <string.h>

enum { COUNT_WITH_GPU = 1000000, COUNT_WITHOUT_GPU = 10000 };

/* The rest of the free memory is left to luge, cuBLAS and the checks. */
static const double MEMORY_SHARE = 0.7;

/* A site, and how it stands in this run. */
struct venue {
    const struct site *site; /* null if no entrant uses it */
    double limit;            /* bytes */
    struct trial opening;
    struct trial admission; /* of the current workload */
    struct batch work;
};

enum { VENUE_HOST, VENUE_GPU, VENUE_COUNT };

struct meet {
    const struct options *options;
    const struct list *sizes;
    bool has_gpu, has_failure;
    bool takes_part[ROLE_COUNT];
    struct venue venues[VENUE_COUNT];
    struct scoreboard board;
};

static struct venue *venue_of(struct meet *meet, enum role role)
{
    return &meet->venues[entrants[role]->site == &host_site ? VENUE_HOST : VENUE_GPU];
}

static void choose_entrants(struct meet *meet)
{
    const struct list *chosen = &meet->options->contenders;
    for (int role = 0; entrants[role]; role++) {
        const struct site *site = entrants[role]->site;
        const bool can_run = site == &host_site || meet->has_gpu;
        meet->takes_part[role] = chosen->count > 0 ? list_has(chosen, role) : can_run;
        struct venue *venue = venue_of(meet, role);
        if (meet->takes_part[role] && !can_run)
            trial_stop(&venue->opening, VERDICT_SKIPPED, "no GPU");
        else if (meet->takes_part[role] && !venue->site)
            *venue = (struct venue){.site = site, .limit = MEMORY_SHARE * site->bytes_available()};
    }
}

static bool fits(const struct venue *venue, const struct batch *workload)
{
    if (!venue->site)
        return true;
    /* A member that is being checked takes three matrices in complex double. */
    const struct batch sample = sample_shape(workload);
    const double scale = 3.0 * sizeof(double _Complex) / (double)workload->type->size;
    const double for_checks = venue->site == &host_site ? (4 + scale) * workload_bytes(&sample) : 0;
    return venue->site->bytes_needed(workload) + for_checks <= venue->limit;
}

static int64_t case_count(const struct meet *meet)
{
    const struct options *options = meet->options;
    return (int64_t)options->precisions.count * options->tasks.count * meet->sizes->count *
           max64(options->counts.count, 1);
}

/* Takes the next digit of a case's number. */
static int64_t take_item(const struct list *list, int64_t *number)
{
    const int64_t item = list->item[*number % list->count];
    *number /= list->count;
    return item;
}

static struct score case_at(const struct meet *meet, int64_t number)
{
    const struct options *options = meet->options;
    const int64_t count = options->counts.count > 0 ? take_item(&options->counts, &number) : 0;
    const int64_t n = take_item(meet->sizes, &number);
    struct score score = {.task = (enum batch_task)take_item(&options->tasks, &number)};
    const struct scalar *type = &scalars[take_item(&options->precisions, &number)];
    struct batch *workload = &score.workload;
    *workload = workload_of(score.task, type, n, options->nrhs, options->extra_ld);
    workload->count = count > 0 ? count : meet->has_gpu ? COUNT_WITH_GPU : COUNT_WITHOUT_GPU;
    for (int v = 0; v < VENUE_COUNT && count == 0; v++)
        while (workload->count > 1 && !fits(&meet->venues[v], workload))
            workload->count /= 2;
    for (int role = 0; role < ROLE_COUNT; role++)
        score.timing[role] = (struct timing){NAN, NAN, NAN};
    return score;
}

static void open_venue(const struct meet *meet, struct venue *venue)
{
    double bytes = 1;
    for (int64_t number = 0; number < case_count(meet); number++) {
        const struct batch workload = case_at(meet, number).workload;
        if (fits(venue, &workload))
            bytes = fmax(bytes, venue->site->bytes_needed(&workload));
    }
    venue->site->open(&venue->opening, (size_t)bytes);
}

/* The pool is made only if the workload fits somewhere. */
static struct pool admit_everywhere(struct meet *meet, const struct batch *workload)
{
    struct pool pool = {0};
    for (struct venue *venue = meet->venues; venue < meet->venues + VENUE_COUNT; venue++) {
        venue->admission = venue->opening;
        venue->work = *workload;
        if (!fits(venue, workload))
            trial_stop(&venue->admission, VERDICT_SKIPPED, "%.1f GiB do not fit",
                       venue->site->bytes_needed(workload) / 0x1p30);
        if (!venue->site || venue->admission.verdict != VERDICT_OK)
            continue;
        if (pool.bytes == 0)
            pool = pool_create(workload, (enum family)meet->options->family);
        venue->site->admit(&venue->admission, &pool, &venue->work);
    }
    return pool;
}

static void hold_heat(struct meet *meet, enum role role, const struct pool *pool,
                      struct score *score)
{
    const struct venue *venue = venue_of(meet, role);
    struct heat heat = {.trial = venue->admission, .task = score->task, .work = venue->work};
    heat.is_round_trip = meet->options->is_round_trip;
    heat.trial.variant = score->variant > 0 ? meet->options->variants[score->variant - 1] : "";
    if (heat.trial.verdict == VERDICT_OK)
        score->timing[role] = time_heat(entrants[role], &heat, pool, meet->options);
    if (role == ROLE_LUGE)
        memcpy(score->route, heat.route, sizeof score->route);

    score->verdict[role] = heat.trial.verdict;
    meet->has_failure |= heat.trial.verdict == VERDICT_FAILED;
    if (heat.trial.verdict != VERDICT_OK) {
        char description[LINE_SIZE];
        score_describe(score, description);
        warnx("%s: %s %s: %s", description, entrants[role]->name, verdict_name(heat.trial.verdict),
              heat.trial.reason);
    }
}

/* A variant's row keeps the peers' figures from the first. */
static void hold_case(struct meet *meet, struct score score)
{
    const struct pool pool = admit_everywhere(meet, &score.workload);
    for (; score.variant <= meet->options->variant_count; score.variant++) {
        for (int role = 0; role < ROLE_COUNT; role++)
            if (meet->takes_part[role] && (score.variant == 0 || entrants[role]->is_luge))
                hold_heat(meet, role, &pool, &score);
        scoreboard_add(&meet->board, &score);
    }
    pool_destroy(&pool);
}

bool hold_batch_meet(const struct options *options)
{
    static const struct list usual_sizes = {4, {8, 16, 24, 32}};
    struct platform platform;
    platform_probe(&platform);
    platform.luge_devices = NULL; /* luge chooses its own route here */
    platform_print(&platform, options->is_csv ? stderr : stdout);

    struct meet meet = {.options = options,
                        .sizes = options->sizes.count > 0 ? &options->sizes : &usual_sizes,
                        .has_gpu = platform.gpu.count > 0};
    (void)openblas_library(); /* every check needs it */
    choose_entrants(&meet);
    for (int v = 0; v < VENUE_COUNT; v++)
        if (meet.venues[v].site)
            open_venue(&meet, &meet.venues[v]);

    scoreboard_begin(&meet.board, options, meet.takes_part);
    for (int64_t number = 0; number < case_count(&meet); number++)
        hold_case(&meet, case_at(&meet, number));
    scoreboard_end(&meet.board);

    for (int v = 0; v < VENUE_COUNT; v++)
        if (meet.venues[v].site)
            meet.venues[v].site->close(&meet.venues[v].opening);
    return !meet.has_failure;
}
