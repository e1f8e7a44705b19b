/* The engine and its simulator, for the modes that do not go through luge.h. */
#ifndef LUGE_TOOLS_BENCH_MODES_MODEL_H
#define LUGE_TOOLS_BENCH_MODES_MODEL_H
#include "front/engine_abi.h"
#include "tools/bench/modes/modes.h"

struct model {
    struct bench *bench;
    const struct engine *engine;
    struct settings settings; /* the environment's; with host devices if it finds no GPU */
    struct node_report node;
    bool has_gpu;
    struct rates rates;
};

/* Ends the program if it fails. */
void model_open(struct model *, struct bench *);

/* Without a GPU to measure, there are built-in rates for one precision only. */
bool model_has_rates(const struct model *, const struct scalar *type);

/* Takes the rates and prints them, or ends the program. */
void model_take_rates(struct model *, const struct scalar *type);

void model_print_server(const struct model *);

/* The sum over the task's calls. If that cannot be simulated, its seconds are NaN, stderr says why,
 * and the benchmark has failed. */
struct prediction model_predict(const struct model *, const struct problem *,
                                const struct settings *, struct server, bool is_resident);
#endif
