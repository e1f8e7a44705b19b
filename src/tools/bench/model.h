/* The engine's simulator, as --simulate and --steps use it. */
#ifndef LUGE_TOOLS_BENCH_MODEL_H
#define LUGE_TOOLS_BENCH_MODEL_H
#include "backend/sim/prediction.h"
#include "front/engine_abi.h"
#include "tools/bench/platform.h"
#include "tools/bench/problem.h"

struct model {
    const struct engine *engine;
    struct settings settings; /* the environment's; with host devices if it finds no GPU */
    struct node_report node;
    bool has_gpu;
    struct rates rates;
};

/* Both end the program if they fail. */
void model_open(struct model *model, const struct platform *platform);

/* Measures the GPU, or else takes the reference's rates. False if it has none for the type. */
bool model_take_rates(struct model *model, const struct scalar *type);

void model_print_rates(const struct model *model, const struct scalar *type, FILE *stream);

/* Takes the rates and prints them, or ends the program. */
void model_require_rates(struct model *model, const struct scalar *type, FILE *stream);

void model_print_server(const struct server *server, FILE *stream);

/* The sum over the task's calls. Its seconds are NaN, and stderr says why, if it cannot be done. */
struct prediction model_predict(const struct model *model, const struct problem *problem,
                                const struct settings *settings, struct server server,
                                bool is_resident);
#endif
