/* Tuned values reach the plan and the node, and the user's settings beat them. */
#include "engine/executor.h"
#include "testing/unit/engine/fixture.h"
#include "testing/unit/tuning/tuning_test.h"

#include <stdio.h>

static const struct scalar *const real = &scalars[PRECISION_D];
static struct tuning tuning;

static struct plan plan_for(enum routine routine, int64_t n, const struct settings *settings,
                            double flops)
{
    const struct call call = call_shaped(routine, real, n, n, 0);
    const struct candidate gpu = {INT64_C(1) << 36, flops, 1 << 16, &tuning};
    struct plan plan = {0};
    plan_make(&plan, &call, settings, &gpu, 1);
    return plan;
}

static void test_choices(void)
{
    static const struct settings defaults = {.threads = 16};
    static const struct settings fixed = {.block = 100, .panel = PANEL_GPU, .steal = {true, 0.5}};
    struct node_tuning *node = &tuning.node[PRECISION_D];
    node->sweep[SWEEP_FACTOR][0][3] =
        (struct sweep_tuning){384, LOOK_AHEAD_OFF, PANEL_CPU, {true, 0.125}};
    node->cpu_leaf = 128;
    node->cpu_gemm_flops = 7e11;
    tuning.gpu[PRECISION_D].leaf = 16;

    struct plan plan = plan_for(ROUTINE_GETRF, 12288, &defaults, 5e11);
    tap_check(plan.block == 384 && !plan.look_ahead && plan.panel == PANEL_CPU &&
                  plan.steal == 0.125 && plan.leaf == 128 && plan.cpu_flops == 7e11 &&
                  plan_gpu_leaf(&plan, real, 1000) == 16,
              "a plan takes its class's values");
    plan = plan_for(ROUTINE_GETRF, 12288, &fixed, 5e11);
    tap_check(plan.block == 100 && plan.panel == PANEL_GPU && plan.steal == 0.5,
              "the user's settings beat them");
    tap_check(plan_for(ROUTINE_GETRF, 12287, &defaults, 5e11).look_ahead &&
                  plan_for(ROUTINE_GETRF, 24576, &defaults, 5e11).look_ahead &&
                  plan_for(ROUTINE_GEINV, 12288, &defaults, 5e11).look_ahead,
              "other classes do not get them");

    plan = plan_for(ROUTINE_GEINV, 4096, &defaults, 5e13);
    const bool by_default = plan_factors_on_cpu(&plan, real, 4096, 0);
    tuning.gpu[PRECISION_D].leaf_column_seconds = 1e-4;
    const bool with_slow_gpu = plan_factors_on_cpu(&plan, real, 4096, 0);
    node->cpu_row_seconds = 1e-7;
    const bool with_slow_rows = plan_factors_on_cpu(&plan, real, 4096, 0);
    node->cpu_row_seconds = 0;
    node->cpu_column_seconds = 2e-4;
    tap_check(!by_default && with_slow_gpu && !with_slow_rows &&
                  !plan_factors_on_cpu(&plan, real, 4096, 0),
              "measured column times move the panel");
}

static void test_node(struct fixture *fixture)
{
    struct node *node = &fixture->node;
    fixture_use_devices(fixture, 2);
    fixture_open(fixture);
    tuning_built_in(&tuning, node->backend->shapes[0]);
    tuning.link_bytes = 5e9;
    tuning.gpu[PRECISION_D].gemm_flops = 3e9;
    tuning.gpu[PRECISION_D].shapes.swap_cols = 1;
    tuning.node[PRECISION_D].offload_invert = 999;
    char path[TUNING_MESSAGE_SIZE];
    snprintf(fixture->settings.tuning, SETTING_PATH_SIZE, "node/");
    const bool is_saved =
        node_save_tuning(node, &fixture->settings, &tuning, (bool[]){true, true, true, true}, path);

    fixture_open(fixture);
    struct node_report report = {0};
    node_report_tuning(node, &report);
    tap_check(is_saved && tunings_agree(&node->tuning[1], &tuning) &&
                  fixture->executor.handle->shapes[1][PRECISION_D].swap_cols == 1 &&
                  report.tuning && strcmp(report.tuning, path) == 0 && report.is_tuned_whole &&
                  report.device[1].flops[PRECISION_D] == 3e9 && report.offload.link_bytes == 5e9 &&
                  report.offload.invert_from[PRECISION_D] == 999,
              "a node puts a saved tuning in force when LUGE_TUNING changes");

    snprintf(node->backend->facts[0].name, DEVICE_NAME_SIZE, "another");
    write_file("node/another_1x.tuning", "format = 1\nd.swap_cols = 8\nend\n");
    node_load_tuning(node, &fixture->settings, node->tuning_threads);
    executor_take_tuning(&fixture->executor);
    tap_check(fixture->executor.handle->shapes[0][PRECISION_D].swap_cols == 8 &&
                  fixture->executor.handle->shapes[1][PRECISION_D].swap_cols == 1 &&
                  node->tuning[1].link_bytes == 0,
              "unlike GPUs get a GPU's part each");
    executor_close(&fixture->executor);
}

static void test_ends_of_ranges(struct fixture *fixture)
{
    static const char *const ends[] = {
        "staging_threads = 1\nz.cpu_leaf = 8\nz.gpu_leaf = 8\nz.gpu_gflops = 0.01\n"
        "link_gb_per_s = 0.01",
        "staging_threads = 256\nz.cpu_leaf = 256\nz.gpu_leaf = 64\nz.gpu_gflops = 10000000\n"
        "link_gb_per_s = 10000"};
    fixture_load(fixture, (struct problem_spec){ROUTINE_GEINV, PRECISION_Z, .m = 280, .n = 280});
    fixture->settings.threads = 3;
    for (int run = 0; run < 4; run++) {
        char text[LINE_SIZE];
        snprintf(text, sizeof text, "format = 1\n%s\nend\n", ends[run / 2]);
        snprintf(fixture->settings.tuning, SETTING_PATH_SIZE, "ends-%d", run);
        write_file(fixture->settings.tuning, text);
        fixture->settings.panel = run % 2 ? PANEL_GPU : PANEL_CPU;
        fixture_run(fixture);
        tap_check(fixture_is_solved(fixture) && fixture->outcome.tuning,
                  "the %s values give a right answer with %s panels", run / 2 ? "most" : "least",
                  fixture->outcome.panel);
    }
}

void test_obeying(struct fixture *fixture)
{
    test_choices();
    test_node(fixture);
    test_ends_of_ranges(fixture);
}
