#include "tools/bench/options.h"

#include "tools/bench/implementations/with_luge.h"
#include "tools/bench/inputs.h"
#include "tools/message.h"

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

static const struct {
    enum task_set offered;
    const char *usual_tasks;
} modes[] = {
    [MODE_DENSE] = {FOR_DENSE, "getrf,getrf+getri"},  [MODE_OVERHEAD] = {FOR_OVERHEAD, "getrf"},
    [MODE_SIMULATE] = {FOR_SIMULATOR, "getrf,geinv"}, [MODE_STEPS] = {FOR_DENSE, "geinv"},
    [MODE_BATCH] = {FOR_BATCH, "getrf,geinv"},        [MODE_GEMM] = {FOR_DENSE, "getrf"},
    [MODE_CALLERS] = {FOR_OVERHEAD, "gesv"},
};

/* An option's kind is the mode that it chooses, or one of these. */
enum { OF_BATCH = -1, OF_SIMULATOR = -2 };

const struct implementation *const *implementations_in(enum mode mode)
{
    return mode == MODE_BATCH ? batch_implementations : dense_implementations;
}

struct names names_in(enum mode mode)
{
    struct names names = {0};
    for (int task = 0; task < TASK_COUNT; task++)
        names.task[task] = tasks[task].sets & modes[mode].offered ? tasks[task].name : "";
    for (int i = 0; implementations_in(mode)[i]; i++)
        names.implementation[i] = implementations_in(mode)[i]->name;
    return names;
}

static void add_variant(const char *option, const char *variant, struct options *options)
{
    if (options->variant_count == MAX_LIST)
        refuse("--%s: more than %d", option, MAX_LIST);
    if (!set_variant(NULL, variant, options->mode == MODE_BATCH ? MAY_FORWARD : MUST_OFFLOAD))
        exit(suggest_help(EXIT_USAGE));
    options->variants[options->variant_count++] = variant;
}

static void require_alone(bool is_alone)
{
    if (!is_alone)
        refuse("--vary goes with no other --vary, nor with --variant, --batch, --overhead, "
               "--simulate or --steps");
}

static void take_variant(const char *variant, void *context)
{
    struct options *options = context;
    require_alone(!options->varied[0]);
    add_variant("variant", variant, options);
}

/* Turns "NAME=a,b" into the variants "NAME=a" and "NAME=b". */
static void take_varied(const char *text, void *context)
{
    struct options *options = context;
    require_alone(options->mode == MODE_DENSE && options->variant_count == 0);
    const char *equals = strchr(text, '=');
    if (!equals)
        refuse("--vary: expected NAME=VALUE,VALUE..., not '%s'", text);
    char *variant = options->varied;
    for (const char *before = equals; *before; variant += strlen(variant) + 1) {
        const char *value = before + 1 + strspn(before + 1, " \t");
        before = strchrnul(value, ',');
        const ptrdiff_t room = options->varied + sizeof options->varied - variant;
        if (snprintf(variant, (size_t)room, "%.*s=%.*s", (int)(equals - text), text,
                     (int)(before - value), value) >= room)
            refuse("--vary: too long");
        add_variant("vary", variant, options);
    }
}

static void take_peer(const char *text, void *options)
{
    struct server *server = &((struct options *)options)->server;
    struct word word = word_trimmed(text);
    int64_t rate = 0;
    if (word_is(word, "none") || word_is(word, "pcie")) {
        server->peer_link = word_is(word, "none") ? PEER_NONE : PEER_PCIE;
        return;
    }
    if (!word_take_integer(&word, MAX_NUMBER, &rate) || !word_is_empty(word) || rate == 0)
        refuse("--peer: expected none, pcie or a whole number of GB/s, not '%s'", text);
    server->peer_link = PEER_NVLINK;
    server->nvlink_rate = 1e9 * (double)rate;
}

static enum mode read_mode(int argc, char **argv, const struct option_rule *rules)
{
    int mode = MODE_DENSE;
    optind = 0; /* starts getopt afresh */
    for (const struct option_rule *rule; (rule = next_option(argc, argv, rules));) {
        if (rule->letter == 'h')
            print_bench_help(&typical_server);
        if (rule->kind > MODE_DENSE && mode != MODE_DENSE && mode != rule->kind)
            refuse("choose one of --batch, --callers, --gemm, --overhead, --simulate and --steps");
        mode = rule->kind > MODE_DENSE ? rule->kind : mode;
    }
    return (enum mode)mode;
}

static void read_arguments(int argc, char **argv, struct options *o)
{
    struct names names;
    int64_t per_link = o->server.gpus_per_link, cores = o->server.cores;
    int64_t bandwidth = (int64_t)(o->server.memory_rate / 1e9);
    const struct option_rule rules[] = {
        {"routines", 'r', .list = &o->tasks, .names = names.task},
        {"precisions", 'p', .list = &o->precisions, .names = precision_names},
        {"sizes", 'n', .list = &o->sizes},
        {"contenders", 'c', .list = &o->implementations, .names = names.implementation},
        {"variant", .take = take_variant},
        {"vary", .take = take_varied},
        {"nrhs", .number = &o->nrhs, .least = 1},
        {"extra-ld", .number = &o->extra_ld},
        {"repeats", .number = &o->repeats, .least = 1, .flag = &o->has_repeats},
        {"no-warm-up", .flag = &o->skips_warm_up},
        {"no-memory", .flag = &o->skips_memory},
        {"openblas-limit", .number = &o->openblas_limit},
        {"csv", .flag = &o->is_csv},
        {"overhead", .kind = MODE_OVERHEAD},
        {"simulate", .kind = MODE_SIMULATE},
        {"steps", .kind = MODE_STEPS},
        {"gemm", .kind = MODE_GEMM},
        {"callers", .kind = MODE_CALLERS, .number = &o->callers, .least = 2},
        {"batch", .kind = MODE_BATCH},
        {"count", .kind = OF_BATCH, .list = &o->counts},
        {"family", .kind = OF_BATCH, .number = &o->family, .names = family_names},
        {"round-trip", .kind = OF_BATCH, .flag = &o->is_round_trip},
        {"gpus", .kind = OF_SIMULATOR, .list = &o->gpus},
        {"peer", .kind = OF_SIMULATOR, .take = take_peer},
        {"gpus-per-link", .kind = OF_SIMULATOR, .number = &per_link, .least = 1},
        {"host-bandwidth", .kind = OF_SIMULATOR, .number = &bandwidth, .least = 1},
        {"cores", .kind = OF_SIMULATOR, .number = &cores, .least = 1},
        {"measure-limit", .kind = OF_SIMULATOR, .number = &o->measure_limit},
        {"slowdown", .kind = OF_SIMULATOR, .number = &o->slowdown, .least = 1},
        {"help", .letter = 'h'},
        {0},
    };
    /* The mode comes first, since the others' values depend on it. */
    o->mode = read_mode(argc, argv, rules);
    names = names_in(o->mode); /* NOLINT(clang-analyzer-deadcode.DeadStores): the rules read it */
    optind = 0;
    for (const struct option_rule *rule; (rule = next_option(argc, argv, rules));) {
        if (rule->kind == OF_BATCH && o->mode != MODE_BATCH)
            refuse("--%s needs --batch", rule->name);
        if (rule->kind == OF_SIMULATOR)
            o->simulator_option = rule->name;
        take_option(rule, o);
    }
    o->server.gpus_per_link = (int)per_link;
    o->server.cores = (int)cores;
    o->server.memory_rate = 1e9 * (double)bandwidth;
}

void options_parse(int argc, char **argv, struct options *options)
{
    *options = (struct options){.nrhs = 1,
                                .repeats = 3,
                                .openblas_limit = 8192,
                                .server = typical_server,
                                .measure_limit = 32768};
    read_arguments(argc, argv, options);
    refuse_operands(argc, argv);
    options_check(options);
    list_default(&options->tasks, modes[options->mode].usual_tasks, names_in(options->mode).task);
    list_default(&options->precisions, "d", precision_names);
}
