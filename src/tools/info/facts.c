#include "tools/info/facts.h"

#include "front/engine_loader.h"

static const struct {
    const char *label;
    enum routine routine;
    int64_t nrhs;
} calls[] = {
    {"getrf", ROUTINE_GETRF, 0},
    {"getri", ROUTINE_GETRI, 0},
    {"geinv", ROUTINE_GEINV, 0},
    {"gesv, nrhs = 1", ROUTINE_GESV, 1},
    {"gesv, nrhs = n", ROUTINE_GESV, OFFLOAD_SQUARE_RHS},
    {"getrs, nrhs = 1", ROUTINE_GETRS, 1},
    {"getrs, nrhs = n", ROUTINE_GETRS, OFFLOAD_SQUARE_RHS},
    {"potrf", ROUTINE_POTRF, 0},
    {"sytrf", ROUTINE_SYTRF, 0},
    {"trtri", ROUTINE_TRTRI, 0},
    {"trsm", ROUTINE_TRSM, 0},
    {"gemm", ROUTINE_GEMM, OFFLOAD_SQUARE_RHS},
    {"syrk", ROUTINE_SYRK, OFFLOAD_SQUARE_RHS},
    {"getc2", ROUTINE_GETC2, 0},
};
static_assert(sizeof calls / sizeof *calls == THRESHOLD_COUNT, "each has a threshold");

/* Returns null, or why there is no device. */
static const char *describe_node(const struct settings *settings, struct node_report *node)
{
    const char *problem = "LUGE_DEVICES is none";
    const struct engine *engine =
        settings->devices.kind == DEVICES_NONE ? NULL : engine_load(&problem);
    if (!engine)
        return problem;
    engine->describe(settings, node);
    return node->status == STATUS_OK ? NULL : node->detail;
}

void facts_find(struct facts *facts)
{
    *facts = (struct facts){.library = library_path()};
    const struct settings *settings = &facts->settings;
    settings_from_environment(&facts->settings);
    facts->why_none = describe_node(settings, &facts->node);
    const struct offload_rates assumed = offload_rates_assumed();
    struct offload_rates known = assumed;
    if (!facts->why_none)
        offload_rates_learn(&known, &facts->node);
    facts->threads =
        facts->node.threads > 0 ? facts->node.threads : offload_cpu_threads(settings, &assumed);
    for (int i = 0; i < THRESHOLD_COUNT; i++) {
        struct threshold *threshold = &facts->thresholds[i];
        threshold->label = calls[i].label;
        for (int p = 0; p < PRECISION_COUNT; p++) {
            threshold->cold[p] = offload_threshold(calls[i].routine, &scalars[p], calls[i].nrhs,
                                                   settings, &assumed, offload_startup_seconds);
            threshold->warm[p] = offload_threshold(calls[i].routine, &scalars[p], calls[i].nrhs,
                                                   settings, &known, 0);
        }
    }
}
