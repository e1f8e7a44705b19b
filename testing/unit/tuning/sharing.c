/* Many nodes and one directory: which file each reads, and what a save keeps. */
#include "engine/node.h"
#include "testing/unit/tuning/tuning_test.h"

#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* NOLINTBEGIN(concurrency-mt-unsafe): only saves run on other threads */

static const struct hardware whole = {"Model A", "", 12, 4, 4, "CPU/1", 32};
static const struct hardware rank = {"Model A", "", 12, 1, 1, "CPU/1", 8};
static const struct hardware unlike = {"Model A 80GB", "", 12, 4, 4, "CPU/1", 32};
static char message[TUNING_MESSAGE_SIZE];

/* Both leaves of one precision get that width, which tells the files apart. */
static bool save_with(const struct settings *settings, const struct hardware *hardware,
                      int precision, int leaf, char said[TUNING_MESSAGE_SIZE])
{
    struct tuning tuning = {0};
    bool is_chosen[PRECISION_COUNT] = {0};
    is_chosen[precision] = true;
    tuning.gpu[precision].leaf = tuning.node[precision].cpu_leaf = leaf;
    tuning.gpu[precision].shapes.batch_warps[0] = 1;
    struct text text = text_in(said, TUNING_MESSAGE_SIZE);
    return tuning_save(settings, hardware, &tuning, is_chosen, &text);
}

static bool save(const char *value, const struct hardware *hardware, int leaf)
{
    return save_with(tuned_by(value), hardware, PRECISION_D, leaf, message);
}

static bool gets(const char *value, const struct hardware *hardware, int gpu_leaf, int cpu_leaf)
{
    const struct loaded loaded = load(value, hardware);
    return !loaded.warnings[0] && loaded.tuning.gpu[PRECISION_D].leaf == gpu_leaf &&
           loaded.tuning.node[PRECISION_D].cpu_leaf == cpu_leaf &&
           loaded.source.is_whole == (cpu_leaf > 0);
}

static size_t count_files(const char *pattern)
{
    glob_t found;
    const size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

static void set_to_scratch(const char *variable)
{
    char here[PATH_MAX];
    if (!getcwd(here, sizeof here))
        abort();
    setenv(variable, here, true);
}

static void test_places(void)
{
    tuning_site_directory = "site";
    set_to_scratch("HOME");
    setenv("XDG_CONFIG_HOME", "relative", true);
    tap_check(gets("auto", &whole, 0, 0), "no file is no cause for a warning");
    tap_check(save("site/", &whole, 8) && gets("auto", &whole, 8, 8) &&
                  strcmp(message, "site/model-a_4x_cpu-1_32t.tuning") == 0,
              "the site's file is found by its name");
    tap_check(gets("auto", &rank, 8, 0), "a rank on part of the node gets the GPU's part");
    tap_check(gets("auto", &unlike, 0, 0), "another GPU gets nothing");
    tap_check(save("auto", &rank, 16) && count_files(".config/luge/*") == 1 &&
                  gets("auto", &rank, 16, 16) && gets("auto", &whole, 8, 8),
              "the site's file for the node comes before the user's for its GPU");
    tap_check(save("auto", &whole, 32) && save("auto", &unlike, 64) &&
                  gets("auto", &whole, 32, 32) && gets("auto", &unlike, 64, 64) &&
                  gets("auto", &rank, 16, 16),
              "unlike nodes share the user's directory, which comes first");
    tap_check(gets("site", &whole, 8, 8) && gets("none", &whole, 0, 0) && !save("none", &whole, 8),
              "LUGE_TUNING names a directory, or none");

    set_to_scratch("XDG_CONFIG_HOME");
    const struct timespec long_ago[2] = {{1, 0}, {1, 0}};
    const struct hardware small = {"Model A", "", 12, 1, 1, "CPU/1", 2};
    tap_check(save("auto", &rank, 16) && utimensat(-1, message, long_ago, 0) == 0 &&
                  save("auto", &whole, 64) && count_files("luge/*") == 2 &&
                  gets("auto", &small, 64, 0),
              "under XDG_CONFIG_HOME, the latest file gives the GPU's part");
}

static bool keeps(const char *path, const char *text, const char *cause)
{
    write_file(path, text);
    return !save(path, &whole, 8) && strstr(message, cause) && strcmp(read_file(path), text) == 0;
}

static void test_what_is_kept(void)
{
    tap_check(keeps("notes", "My notes\n", "a tuning file begins") &&
                  keeps("newer", "format = 2\nend\n", "needs a newer luge") &&
                  keeps("theirs", "format = 1\nthreads = 2\nend\n", "other hardware"),
              "a save spares another kind of file, a newer format and another node's results");
    write_file("stale", "format = 1\ncublas = 11\ns.gpu_leaf = 8\nend\n");
    write_file("cut", "format = 1\ns.gpu_leaf = 8\n");
    tap_check(save("stale", &whole, 8) && !strstr(read_file("stale"), "s.gpu_leaf") &&
                  save("cut", &whole, 8) && gets("cut", &whole, 8, 8) &&
                  strstr(read_file("stale.old"), "s.gpu_leaf") &&
                  strcmp(read_file("cut.old"), "format = 1\ns.gpu_leaf = 8\n") == 0,
              "it replaces a stale or damaged file, and sets that aside");
    unlink("cut.old");
    tap_check(symlink("cut", "link") == 0 && save("link", &whole, 16) &&
                  gets("cut", &whole, 16, 16),
              "it goes through a link");
    tap_check(!save("cut", &whole, 24) && gets("cut", &whole, 16, 16),
              "it writes nothing that could not be read");

    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, limit.rlim_max});
    const bool is_saved = save("cut", &whole, 32);
    setrlimit(RLIMIT_FSIZE, &limit);
    tap_check(!is_saved && gets("cut", &whole, 16, 16) && count_files("cut*") == 1,
              "a write that fails half-way leaves the old file, and no other");

    struct text text = text_in(message, sizeof message);
    tap_check(tuning_save(tuned_by("dry/"), &whole, NULL, NULL, &text) &&
                  count_files("dry/*") == 0 &&
                  !tuning_save(tuned_by("notes/below"), &whole, NULL, NULL, &text),
              "a dry run says whether a save would work, and leaves no file");
}

/* Root may do anything, so it becomes another user. */
static void test_permissions(void)
{
    enum { NOBODY = 65534 };
    const uid_t user = geteuid();
    char path[TUNING_MESSAGE_SIZE];
    const bool is_ready = save_with(tuned_by("group/"), &whole, PRECISION_D, 8, path) &&
                          chmod(path, 0) == 0 && chmod("group", 0777) == 0 &&
                          chmod(".", 0555) == 0 && (user != 0 || seteuid(NOBODY) == 0);
    const bool is_refused = !save("group/", &whole, 16) && strstr(message, strerror(EACCES));
    tap_check(!save("home/luge/", &whole, 8) && strstr(message, strerror(EACCES)),
              "a directory that cannot be made is reported with its cause");
    tap_check(seteuid(user) == 0 && chmod(".", 0700) == 0 && is_ready && is_refused &&
                  chmod(path, 0600) == 0 && gets("group", &whole, 8, 8),
              "a file that cannot be read is not replaced");
}

static void *save_precision(void *type)
{
    static const struct settings settings = {.tuning = "race/"};
    char said[TUNING_MESSAGE_SIZE];
    save_with(&settings, &whole, ((const struct scalar *)type)->precision, 8, said);
    return NULL;
}

static void test_race(void)
{
    pthread_t thread[PRECISION_COUNT];
    for (int p = 0; p < PRECISION_COUNT; p++)
        if (pthread_create(&thread[p], NULL, save_precision, (void *)&scalars[p]) != 0)
            abort();
    for (int p = 0; p < PRECISION_COUNT; p++)
        pthread_join(thread[p], NULL);
    const struct loaded loaded = load("race", &whole);
    int kept = 0;
    for (int p = 0; p < PRECISION_COUNT; p++)
        kept += loaded.tuning.gpu[p].leaf == 8;
    tap_check(kept == PRECISION_COUNT && count_files("race/*") == 1,
              "like nodes that save a precision each at once lose none");
}

static int namings;

static bool name_gpu(int gpu, char name[DEVICE_NAME_SIZE])
{
    namings++;
    snprintf(name, DEVICE_NAME_SIZE, "Model %c", 'A' + gpu);
    return true;
}

static int warps_on(int gpu, const char *value)
{
    return resident_tuning_for(gpu, PRECISION_D, tuned_by(value), name_gpu).shapes.batch_warps[0];
}

static void test_resident(void)
{
    struct hardware node = whole;
    node.cublas = hardware_of_gpu("", true).cublas;
    const int plain = plain_launch_shapes().batch_warps[0];
    tap_check(save("resident/", &node, 8) && warps_on(0, "resident") == 1 &&
                  warps_on(1, "resident") == plain && warps_on(0, "none") == plain,
              "a resident batch gets its own GPU's shapes");
    tap_check(remove(message) == 0 && warps_on(0, "resident") == 1 &&
                  warps_on(1, "resident") == plain && namings == 2,
              "and looks for them only once");
}

void test_sharing(void)
{
    test_places();
    test_what_is_kept();
    test_permissions();
    test_race();
    test_resident();
}
/* NOLINTEND(concurrency-mt-unsafe) */
