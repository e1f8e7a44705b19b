#include "tools/bench/options.h"

#include "tools/bench/implementations/with_luge.h"
#include "tools/bench/inputs.h"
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

static const struct {
    enum task_set offered;
    const char *usual_tasks;
} modes[] = {
    [MODE_DENSE] = {FOR_DENSE, "getrf,getrf+getri"}, [MODE_OVERHEAD] = {FOR_OVERHEAD, "getrf"},
    [MODE_SIMULATE] = {FOR_DENSE, "getrf,geinv"},    [MODE_STEPS] = {FOR_DENSE, "geinv"},
    [MODE_BATCH] = {FOR_BATCH, "getrf,geinv"},       [MODE_GEMM] = {FOR_DENSE, "getrf"},
};

enum { MOST_RULES = 40, FIRST_LONG_KEY = 256 };

/* An option, and where its value goes. */
struct rule {
    const char *name;
    char letter;
    enum { ANYWHERE, OF_BATCH, OF_SIMULATOR } scope;
    enum mode mode; /* that it chooses */
    bool *flag;
    int64_t *number, least;
    struct list *list;
    const char *const *names; /* that the number, or the list's items, go by */
    bool (*take)(const char *value, struct options *);
};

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

static bool take_variant(const char *variant, struct options *options)
{
    return stands_alone(!options->varied[0]) && add_variant("variant", variant, options);
}

/* Turns "NAME=a,b" into the variants "NAME=a" and "NAME=b". */
static bool take_varied(const char *text, struct options *options)
{
    if (!stands_alone(options->mode == MODE_DENSE && options->variant_count == 0))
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

static bool take_peer(const char *text, struct options *options)
{
    struct server *server = &options->server;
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

/* These come first, since the others' values depend on the mode. */
static bool take_mode(const struct rule *rule, const char *value, struct options *options)
{
    (void)value;
    if (rule->letter == 'h') {
        print_bench_help(&typical_server);
        flush_output();
        exit(EXIT_SUCCESS);
    }
    if (options->mode == MODE_DENSE)
        options->mode = rule->mode;
    if (rule->mode == MODE_DENSE || rule->mode == options->mode)
        return true;
    warnx("choose one of --batch, --gemm, --overhead, --simulate and --steps");
    return false;
}

static bool take_value(const struct rule *rule, const char *value, struct options *options)
{
    if (rule->scope == OF_BATCH && options->mode != MODE_BATCH) {
        warnx("--%s needs --batch", rule->name);
        return false;
    }
    if (rule->scope == OF_SIMULATOR)
        options->simulator_option = rule->name;
    if (rule->flag)
        *rule->flag = true;
    if (rule->list)
        return parse_list(rule->name, value, rule->names, rule->list);
    if (rule->number)
        return rule->names ? parse_name(rule->name, value, rule->names, rule->number)
                           : parse_number(rule->name, value, rule->least, rule->number);
    return !rule->take || rule->take(value, options);
}

static void take_each(int argc, char **argv, const struct rule rules[MOST_RULES],
                      bool (*take)(const struct rule *, const char *, struct options *),
                      struct options *options)
{
    struct option known[MOST_RULES] = {0};
    for (int i = 0; rules[i].name; i++)
        known[i] = (struct option){rules[i].name, rules[i].list || rules[i].number || rules[i].take,
                                   NULL, rules[i].letter ? rules[i].letter : FIRST_LONG_KEY + i};
    optind = 0; /* starts getopt afresh */
    for (int key; (key = getopt_long(argc, argv, "r:p:n:c:h", known, NULL)) != -1;) {
        int i = 0;
        while (known[i].name && known[i].val != key)
            i++;
        if (!known[i].name || !take(&rules[i], optarg, options)) /* getopt complains by itself */
            exit(suggest_help(EXIT_USAGE));
    }
}

static void read_arguments(int argc, char **argv, struct options *o)
{
    struct names names;
    int64_t per_link = o->server.gpus_per_link, cores = o->server.cores;
    int64_t bandwidth = (int64_t)(o->server.memory_rate / 1e9);
    const struct rule rules[MOST_RULES] = {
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
        {"overhead", .mode = MODE_OVERHEAD},
        {"simulate", .mode = MODE_SIMULATE},
        {"steps", .mode = MODE_STEPS},
        {"gemm", .mode = MODE_GEMM},
        {"batch", .mode = MODE_BATCH},
        {"count", .scope = OF_BATCH, .list = &o->counts},
        {"family", .scope = OF_BATCH, .number = &o->family, .names = family_names},
        {"round-trip", .scope = OF_BATCH, .flag = &o->is_round_trip},
        {"gpus", .scope = OF_SIMULATOR, .list = &o->gpus},
        {"peer", .scope = OF_SIMULATOR, .take = take_peer},
        {"gpus-per-link", .scope = OF_SIMULATOR, .number = &per_link, .least = 1},
        {"host-bandwidth", .scope = OF_SIMULATOR, .number = &bandwidth, .least = 1},
        {"cores", .scope = OF_SIMULATOR, .number = &cores, .least = 1},
        {"measure-limit", .scope = OF_SIMULATOR, .number = &o->measure_limit},
        {"slowdown", .scope = OF_SIMULATOR, .number = &o->slowdown, .least = 1},
        {"help", .letter = 'h'},
    };
    take_each(argc, argv, rules, take_mode, o);
    names = names_in(o->mode);
    take_each(argc, argv, rules, take_value, o);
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
    if (optind < argc)
        warnx("unexpected argument '%s'", argv[optind]);
    if (optind < argc || !options_check(options))
        exit(suggest_help(EXIT_USAGE));
    list_default(&options->tasks, modes[options->mode].usual_tasks, names_in(options->mode).task);
    list_default(&options->precisions, "d", precision_names);
}
