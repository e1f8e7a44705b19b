#include "tools/bench/options.h"

#include "tools/bench/batch/entrant.h"
#include "tools/bench/consistency.h"
#include "tools/bench/help.h"
#include "tools/bench/names.h"
#include "tools/bench/rivalry.h"
#include "tools/bench/with_luge.h"
#include "tools/message.h"

#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Two sockets, and eight GPUs on NVLink that hang in pairs from PCIe switches. */
static const struct server typical_server = {.gpus_per_link = 2,
                                             .cores = 96,
                                             .peer_link = PEER_NVLINK,
                                             .nvlink_rate = 350e9,
                                             .memory_rate = 400e9};

enum key {
    KEY_ROUTINES = 'r',
    KEY_PRECISIONS = 'p',
    KEY_SIZES = 'n',
    KEY_CONTENDERS = 'c',
    KEY_HELP = 'h',
    KEY_VARIANT = 256,
    KEY_VARY,
    KEY_NRHS,
    KEY_EXTRA_LD,
    KEY_REPEATS,
    KEY_NO_WARM_UP,
    KEY_NO_MEMORY,
    KEY_OPENBLAS_LIMIT,
    KEY_CSV,
    KEY_OVERHEAD,
    KEY_SIMULATE,
    KEY_STEPS,
    KEY_GEMM,
    KEY_BATCH,
    KEY_COUNT,
    KEY_FAMILY,
    KEY_ROUND_TRIP,
    KEY_GPUS,
    KEY_PEER,
    KEY_GPUS_PER_LINK,
    KEY_HOST_BANDWIDTH,
    KEY_CORES,
    KEY_MEASURE_LIMIT,
    KEY_SLOWDOWN,
};

static const char short_options[] = "r:p:n:c:h";

static const struct option long_options[] = {
    {"routines", required_argument, NULL, KEY_ROUTINES},
    {"precisions", required_argument, NULL, KEY_PRECISIONS},
    {"sizes", required_argument, NULL, KEY_SIZES},
    {"contenders", required_argument, NULL, KEY_CONTENDERS},
    {"variant", required_argument, NULL, KEY_VARIANT},
    {"vary", required_argument, NULL, KEY_VARY},
    {"nrhs", required_argument, NULL, KEY_NRHS},
    {"extra-ld", required_argument, NULL, KEY_EXTRA_LD},
    {"repeats", required_argument, NULL, KEY_REPEATS},
    {"no-warm-up", no_argument, NULL, KEY_NO_WARM_UP},
    {"no-memory", no_argument, NULL, KEY_NO_MEMORY},
    {"openblas-limit", required_argument, NULL, KEY_OPENBLAS_LIMIT},
    {"csv", no_argument, NULL, KEY_CSV},
    {"overhead", no_argument, NULL, KEY_OVERHEAD},
    {"simulate", no_argument, NULL, KEY_SIMULATE},
    {"steps", no_argument, NULL, KEY_STEPS},
    {"gemm", no_argument, NULL, KEY_GEMM},
    {"batch", no_argument, NULL, KEY_BATCH},
    {"count", required_argument, NULL, KEY_COUNT},
    {"family", required_argument, NULL, KEY_FAMILY},
    {"round-trip", no_argument, NULL, KEY_ROUND_TRIP},
    {"gpus", required_argument, NULL, KEY_GPUS},
    {"peer", required_argument, NULL, KEY_PEER},
    {"gpus-per-link", required_argument, NULL, KEY_GPUS_PER_LINK},
    {"host-bandwidth", required_argument, NULL, KEY_HOST_BANDWIDTH},
    {"cores", required_argument, NULL, KEY_CORES},
    {"measure-limit", required_argument, NULL, KEY_MEASURE_LIMIT},
    {"slowdown", required_argument, NULL, KEY_SLOWDOWN},
    {"help", no_argument, NULL, KEY_HELP},
    {0},
};

static bool add_variant(const char *option, const char *variant, struct options *options)
{
    const enum routing routing = options->mode == MODE_BATCH ? MAY_FORWARD : MUST_OFFLOAD;
    if (!has_room(option, options->variant_count) || !set_variant(NULL, variant, routing))
        return false;
    options->variants[options->variant_count++] = variant;
    return true;
}

static bool stands_alone(bool is_alone)
{
    if (!is_alone)
        warnx("--vary goes with no other --vary, nor with --variant, --batch, --overhead, "
              "--simulate or --steps");
    return is_alone;
}

/* Turns "NAME=a,b" into the variants "NAME=a" and "NAME=b". */
static bool vary(const char *text, struct options *options)
{
    if (!stands_alone(options->mode == MODE_CONTEST && options->variant_count == 0))
        return false;
    const char *equals = strchr(text, '=');
    if (!equals) {
        warnx("--vary: expected NAME=VALUE,VALUE..., not '%s'", text);
        return false;
    }
    char *variant = options->varied;
    for (const char *before = equals; *before; variant += strlen(variant) + 1) {
        const char *value = before + 1 + strspn(before + 1, " \t");
        before = strchrnul(value, ',');
        const ptrdiff_t room = options->varied + sizeof options->varied - variant;
        if (snprintf(variant, (size_t)room, "%.*s=%.*s", (int)(equals - text), text,
                     (int)(before - value), value) >= room) {
            warnx("--vary: too long");
            return false;
        }
        if (!add_variant("vary", variant, options))
            return false;
    }
    return true;
}

static bool parse_gpus(const char *text, struct list *gpus)
{
    if (!parse_list("gpus", text, NULL, gpus))
        return false;
    for (int i = 0; i < gpus->count; i++)
        if (gpus->item[i] > MAX_DEVICES) {
            warnx("--gpus: luge uses at most %d", MAX_DEVICES);
            return false;
        }
    return true;
}

static bool parse_peer(const char *text, struct server *server)
{
    struct word word = word_trimmed(text);
    int64_t rate = 0;
    if (word_is(word, "none") || word_is(word, "pcie")) {
        server->peer_link = word_is(word, "none") ? PEER_NONE : PEER_PCIE;
        return true;
    }
    if (!word_take_integer(&word, MAX_NUMBER, &rate) || !word_is_empty(word) || rate == 0) {
        warnx("--peer: expected none, pcie or a whole number of GB/s, not '%s'", text);
        return false;
    }
    server->peer_link = PEER_NVLINK;
    server->nvlink_rate = 1e9 * (double)rate;
    return true;
}

static bool take_simulator_option(int key, const char *value, struct options *options)
{
    const struct option *option = long_options;
    while (option->val != key)
        option++;
    options->simulator_option = option->name;
    if (key == KEY_GPUS)
        return parse_gpus(value, &options->gpus);
    if (key == KEY_PEER)
        return parse_peer(value, &options->server);
    if (key == KEY_MEASURE_LIMIT)
        return parse_number(option->name, value, 0, &options->measure_limit);
    if (key == KEY_SLOWDOWN)
        return parse_number(option->name, value, 1, &options->slowdown);

    int64_t number = 0;
    if (!parse_number(option->name, value, 1, &number))
        return false;
    if (key == KEY_GPUS_PER_LINK)
        options->server.gpus_per_link = (int)number;
    else if (key == KEY_CORES)
        options->server.cores = (int)number;
    else
        options->server.memory_rate = 1e9 * (double)number;
    return true;
}

static bool choose_mode(enum mode mode, struct options *options)
{
    if (options->mode != MODE_CONTEST && options->mode != mode) {
        warnx("choose one of --batch, --gemm, --overhead, --simulate and --steps");
        return false;
    }
    options->mode = mode;
    return true;
}

/* These come first, since the others' values depend on the mode. */
static bool take_mode(int key, const char *value, struct options *options)
{
    (void)value;
    switch (key) {
    case KEY_OVERHEAD:
        return choose_mode(MODE_OVERHEAD, options);
    case KEY_SIMULATE:
        return choose_mode(MODE_SIMULATE, options);
    case KEY_GEMM:
        return choose_mode(MODE_GEMM, options);
    case KEY_STEPS:
        return choose_mode(MODE_STEPS, options);
    case KEY_BATCH:
        return choose_mode(MODE_BATCH, options);
    case KEY_HELP:
        print_bench_help(&typical_server);
        flush_output();
        exit(EXIT_SUCCESS);
    default:
        return key != '?'; /* getopt has complained */
    }
}

static bool needs_batch(const char *option, const struct options *options)
{
    if (options->mode != MODE_BATCH)
        warnx("--%s needs --batch", option);
    return options->mode == MODE_BATCH;
}

static struct list usual_tasks(enum mode mode)
{
    if (mode == MODE_BATCH)
        return (struct list){2, {BATCH_GETRF, BATCH_GEINV}};
    if (mode == MODE_OVERHEAD)
        return (struct list){1, {NAME_GETRF}};
    return (struct list){2, {TASK_GETRF, mode == MODE_SIMULATE ? TASK_GEINV : TASK_GETRF_GETRI}};
}

static bool take_option(int key, const char *value, struct options *options)
{
    switch (key) {
    case KEY_ROUTINES:
        return parse_list("routines", value, routines_of(options->mode), &options->tasks);
    case KEY_COUNT:
        return needs_batch("count", options) && parse_list("count", value, NULL, &options->counts);
    case KEY_ROUND_TRIP:
        options->is_round_trip = true;
        return needs_batch("round-trip", options);
    case KEY_FAMILY:
        return needs_batch("family", options) &&
               parse_name("family", value, family_name, &options->family);
    case KEY_PRECISIONS:
        return parse_list("precisions", value, name_of_precision, &options->precisions);
    case KEY_SIZES:
        return parse_list("sizes", value, NULL, &options->sizes);
    case KEY_CONTENDERS:
        return parse_list("contenders", value, contenders_of(options->mode), &options->contenders);
    case KEY_VARIANT:
        return stands_alone(!options->varied[0]) && add_variant("variant", value, options);
    case KEY_VARY:
        return vary(value, options);
    case KEY_NRHS:
        return parse_number("nrhs", value, 1, &options->nrhs);
    case KEY_EXTRA_LD:
        return parse_number("extra-ld", value, 0, &options->extra_ld);
    case KEY_REPEATS:
        options->has_repeats = true;
        return parse_number("repeats", value, 1, &options->repeats);
    case KEY_OPENBLAS_LIMIT:
        return parse_number("openblas-limit", value, 0, &options->openblas_limit);
    case KEY_NO_WARM_UP:
        options->warms_up = false;
        return true;
    case KEY_NO_MEMORY:
        options->watches_memory = false;
        return true;
    case KEY_CSV:
        options->is_csv = true;
        return true;
    case KEY_GPUS:
    case KEY_PEER:
    case KEY_GPUS_PER_LINK:
    case KEY_HOST_BANDWIDTH:
    case KEY_CORES:
    case KEY_MEASURE_LIMIT:
    case KEY_SLOWDOWN:
        return take_simulator_option(key, value, options);
    default:
        return true;
    }
}

static void take_each(int argc, char **argv, bool (*take)(int, const char *, struct options *),
                      struct options *options)
{
    optind = 0; /* starts getopt afresh */
    for (int key; (key = getopt_long(argc, argv, short_options, long_options, NULL)) != -1;)
        if (!take(key, optarg, options))
            exit(suggest_help(EXIT_USAGE));
}

const struct list *simulated_sizes(const struct options *options)
{
    static const struct list usual = {3, {16384, 32768, 64000}};
    return options->sizes.count > 0 ? &options->sizes : &usual;
}

void options_parse(int argc, char **argv, struct options *options)
{
    *options = (struct options){.nrhs = 1,
                                .repeats = 3,
                                .openblas_limit = 8192,
                                .warms_up = true,
                                .watches_memory = true,
                                .server = typical_server,
                                .measure_limit = 32768};
    take_each(argc, argv, take_mode, options);
    take_each(argc, argv, take_option, options);
    if (optind < argc)
        warnx("unexpected argument '%s'", argv[optind]);
    if (optind < argc || !options_agree(options))
        exit(suggest_help(EXIT_USAGE));

    if (options->tasks.count == 0)
        options->tasks = usual_tasks(options->mode);
    if (options->precisions.count == 0)
        options->precisions = (struct list){1, {PRECISION_D}};
}
