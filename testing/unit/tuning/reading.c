/* One file at a time: the frozen sample, copies edited by hand, and files that must be refused. */
#include "testing/unit/tuning/tuning_test.h"

#include <math.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct hardware example = {
    "Example X1 80GB", "Example Y2", 12, 2, 3, "Example(R) 8480+ CPU @ 2.00GHz", 16};
static const struct tuning nothing;

/* Each in a file of its own, since a file gets only one warning. */
static struct loaded load_text(const char *text)
{
    static int files;
    char path[32];
    snprintf(path, sizeof path, "file-%d", ++files);
    write_file(path, text);
    return load(path, &example);
}

static const char *edited(const char *text, const char *old, const char *new)
{
    static char buffer[1 << 14];
    struct text result = text_in(buffer, sizeof buffer);
    for (const char *found = NULL; (found = strstr(text, old)); text = found + strlen(old))
        text_append(&result, "%.*s%s", (int)(found - text), text, new);
    text_append(&result, "%s", text);
    return buffer;
}

static bool is_near(double figure, double expected)
{
    return fabs(figure / expected - 1) < 1e-12;
}

static bool has_the_sample_gpu(const struct gpu_tuning *gpu)
{
    const struct launch_shapes shapes = {
        64,
        16,
        512,
        8,
        {1, 2, 4, 2},
        .gemm = {
            [0][2] = {128, 64, 32, 16, 8, 4, 2, 3, 5}, [1][1] = {64, 64, 32, 32, 16, 16, 0, 2, 1}}};
    return is_near(gpu->gemm_flops, 52000.5e9) && is_near(gpu->leaf_column_seconds, 2.25e-6) &&
           gpu->leaf == 32 && memcmp(&gpu->shapes, &shapes, sizeof shapes) == 0;
}

static bool has_the_sample_node(const struct node_tuning *node)
{
    const struct sweep_tuning lu = node->sweep[SWEEP_FACTOR][0][2];
    const struct sweep_tuning inverse = node->sweep[SWEEP_INVERT][0][3];
    return is_near(node->cpu_gemm_flops, 750e9) && is_near(node->cpu_column_seconds, 12.5e-6) &&
           is_near(node->cpu_row_seconds, 1.5e-9) && node->cpu_leaf == 128 &&
           node->offload_factor == 1500 && node->offload_invert == 700 && lu.block == 384 &&
           lu.look_ahead == LOOK_AHEAD_OFF && lu.panel == PANEL_CPU && lu.steal.is_fixed &&
           lu.steal.fraction == 0.125 && inverse.look_ahead == LOOK_AHEAD_ON &&
           inverse.panel == PANEL_GPU && node->sweep[SWEEP_SOLVE][1][1].block == 640;
}

static void test_frozen_sample(const char *sample)
{
    const struct loaded loaded = load_text(sample);
    const struct tuning *tuning = &loaded.tuning;
    tap_check(loaded.source.is_whole && !loaded.warnings[0] &&
                  has_the_sample_gpu(&tuning->gpu[PRECISION_D]) &&
                  has_the_sample_node(&tuning->node[PRECISION_D]) &&
                  is_near(tuning->link_bytes, 47.5e9) && tuning->staging_threads == 6 &&
                  tuning->node[PRECISION_S].sweep[SWEEP_SOLVE][0][1].steal.is_fixed &&
                  tuning->node[PRECISION_Z].sweep[SWEEP_INVERT][1][4].block == 1536,
              "the sample of format 1 opens whole");

    static struct tuning_record record;
    char buffer[1 << 14];
    struct text again = text_in(buffer, sizeof buffer);
    if (tuning_parse(word_trimmed(sample), &record, &(struct tuning_fault){0}))
        tuning_format(&record, &again);
    const char *body = strstr(buffer, "\ncard = ");
    tap_check(body && strstr(sample, body), "and every line of it is written back as it was");
}

static void test_edits(const char *sample)
{
    static const char *const edits[][3] = {
        {"CRLF", "\n", "\r\n"},
        {"CR", "\n", "\r"},
        {"a BOM", "# Never", "\xef\xbb\xbf# Never"},
        {"comments", "\n", " # a = b, \xc3\xa9\n#\n"},
        {"blank lines and indents", "\n", "\n \t\n\t"},
        {"tabs", " ", "\t"},
        {"no-break spaces", " ", "\xc2\xa0"},
        {"doubled blanks", " ", "  "},
        {"no blanks at the signs", " = ", "="},
        {"capitals", "e", "E"},
        {"commas in a design", "128 64 32", "128, 64,32"},
        {"zeros and points", "= 384", "= 0384.0"},
        {"no last newline", "end\n", "end"},
        {"the hardware's lines deleted", "cublas = 12\ncards = 2\ndevices = 3\n", ""},
        {"an auto", "\nend", "c.cpu_leaf = Auto\nend"},
    };
    struct loaded clean = load_text(sample);
    for (int e = 0; e < COUNT_OF(edits); e++) {
        const struct loaded loaded = load_text(edited(sample, edits[e][1], edits[e][2]));
        tap_check(strstr(sample, edits[e][1]) && !loaded.warnings[0] &&
                      tunings_agree(&loaded.tuning, &clean.tuning),
                  "a copy with %s reads the same", edits[e][0]);
    }
    const struct loaded shorter = load_text(edited(sample, "d.cpu_leaf = 128\n", ""));
    clean.tuning.node[PRECISION_D].cpu_leaf = 0;
    tap_check(tunings_agree(&shorter.tuning, &clean.tuning), "a deleted line costs its own value");
}

static bool is_refused(struct loaded loaded, const char *cause)
{
    const char *end = strchr(loaded.warnings, '\n');
    const bool is_right = !loaded.source.path && tunings_agree(&loaded.tuning, &nothing) && end &&
                          !end[1] && strstr(loaded.warnings, cause);
    if (!is_right)
        tap_note("the warning was: %s", loaded.warnings);
    return is_right;
}

static void test_damage(const char *sample)
{
    static const char *const edits[][3] = {
        {"format = 1", "format = 2", "line 3: format 2 needs a newer luge"},
        {"format = 1", "", "line 5: a tuning file begins with"},
        {"X1", "X2", "line 5: it is for Example X2 80GB, not for Example X1 80GB"},
        {"cublas = 12", "cublas = 11", "line 7: it is for cuBLAS 11"},
        {"47.5", "47,5", "line 12: \"link_gb_per_s = 47,5\": expected auto, or a number like 1.5"},
        {"47.5", "0", "from 0.01 to 10000"},
        {"47.5", "nan", "from 0.01 to 10000"},
        {"staging_threads = 6", "staging_threads = 0", "a whole number from 1 to 256"},
        {"staging_threads = 6", "staging_threads = 1.5", "a whole number from 1 to 256"},
        {"staging_threads = 6", "staging_threads 6", "expected key = value"},
        {"cpu_leaf = 256", "cpu_leaf = 512", "a power of two from 8 to 256"},
        {"copy_tile = 32", "copy_tile = 48", "a power of two from 32 to 64"},
        {"= 384", "= 100", "a multiple of 32 from 32 to 4096"},
        {"= 384", "= -384", "a multiple of 32"},
        {"= 0.125", "= 1.25", "from 0 to 1;"},
        {"= off", "= offish", "on or off"},
        {" 2 3 5", " 2 3", "cublas, or 9 numbers"},
        {" 2 3 5", " 2 3 0", "cublas, or 9 numbers"},
        {"host.8192", "host.8000", "there is no such key"},
        {"d.gpu_leaf", "gpu_leaf", "there is no such key"},
        {"d.gpu_leaf", "s.gpu_leaf", "line 16 has this key too"},
        {"d.gpu_leaf", "\x1b[2J", "\"\\x1b[2J = 32\""},
        {"end\n", "end\nc.cpu_leaf = 8", "only comments may follow"},
    };
    for (int e = 0; e < COUNT_OF(edits); e++)
        tap_check(is_refused(load_text(edited(sample, edits[e][0], edits[e][1])), edits[e][2]),
                  "refused: %s", edits[e][2]);

    static struct tuning_record record;
    int accepted = 0;
    for (const char *cut = sample; cut < strchr(sample, '\0') - 1; cut++)
        accepted += tuning_parse((struct word){sample, cut}, &record, &(struct tuning_fault){0});
    tap_check(accepted == 0 && is_refused(load_text(edited(sample, "end\n", "")), "cut short"),
              "a file that is cut short anywhere is refused");
}

static void test_odd_files(const char *sample)
{
    write_file("padded", sample);
    write_file("large", sample);
    if (mkfifo("fifo", 0600) != 0 || truncate("padded", 8192) != 0 ||
        truncate("large", MOST_TUNING_BYTES + 1) != 0)
        tap_check(false, "the odd files can be made");
    static const char *const files[][2] = {{"fifo", "\"fifo\": it is not a regular file"},
                                           {"padded", "NUL bytes"},
                                           {"large", "larger than 512 KiB"},
                                           {"missing", "No such file"}};
    for (int f = 0; f < COUNT_OF(files); f++)
        tap_check(is_refused(load(files[f][0], &example), files[f][1]) &&
                      !load(files[f][0], &example).warnings[0],
                  "one warning only: %s", files[f][1]);
}

void test_reading(const char *frozen_sample)
{
    test_frozen_sample(frozen_sample);
    test_edits(frozen_sample);
    test_damage(frozen_sample);
    test_odd_files(frozen_sample);
}
