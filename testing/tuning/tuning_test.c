#include "testing/tuning/tuning_test.h"

#include "testing/support/variables.h"

#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "we");
    if (!file || fputs(text, file) == EOF || fclose(file) != 0)
        abort();
}

const char *read_file(const char *path)
{
    static char text[MOST_TUNING_BYTES];
    FILE *file = fopen(path, "re");
    text[file ? fread(text, 1, sizeof text - 1, file) : 0] = '\0';
    if (file)
        fclose(file);
    return text;
}

const struct settings *tuned_by(const char *value)
{
    static struct settings settings;
    setting_parse(setting_named("LUGE_TUNING"), value, &settings);
    return &settings;
}

struct loaded load(const char *value, const struct hardware *hardware)
{
    struct loaded loaded;
    memset(&loaded, 0, sizeof loaded);
    const int real = dup(STDERR_FILENO), file = creat("warnings", 0600);
    if (real < 0 || file < 0)
        abort();
    dup2(file, STDERR_FILENO);
    loaded.source = tuning_load(tuned_by(value), hardware, &loaded.tuning);
    dup2(real, STDERR_FILENO);
    close(real);
    close(file);
    snprintf(loaded.warnings, sizeof loaded.warnings, "%.1000s", read_file("warnings"));
    return loaded;
}

bool tunings_agree(const struct tuning *one, const struct tuning *other)
{
    return memcmp((const char *)one, (const char *)other, sizeof *one) == 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

int main(void)
{
    char path[PATH_MAX], scratch[PATH_MAX];
    snprintf(path, sizeof path, "%s/testing/tuning/format-1.tuning",
             test_variable("top_srcdir", "."));
    char *sample = strdup(read_file(path));
    snprintf(scratch, sizeof scratch, "%s/luge-XXXXXX", test_variable("TMPDIR", "/tmp"));
    if (!sample || !mkdtemp(scratch) || chdir(scratch) != 0)
        abort();

    test_reading(sample);
    free(sample);
    test_sharing();
    run_on_host_rig("tuned calls", test_obeying);

    nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS); /* NOLINT(concurrency-mt-unsafe) */
    return tap_finish();
}
