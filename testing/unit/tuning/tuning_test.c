#include "testing/unit/tuning/tuning_test.h"

#include "testing/support/scratch.h"
#include "testing/support/variables.h"

#include <fcntl.h>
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
    setting_named("LUGE_TUNING")->parse(word_trimmed(value), &settings); /* it stays relative */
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

int main(void)
{
    char path[PATH_MAX], scratch[PATH_MAX];
    snprintf(path, sizeof path, "%s/testing/unit/tuning/format-1.tuning",
             test_variable("top_srcdir", "."));
    char *sample = strdup(read_file(path));
    scratch_make(scratch);
    if (!sample || chdir(scratch) != 0)
        abort();

    test_reading(sample);
    free(sample);
    test_sharing();
    run_on_host_fixture("tuned calls", test_obeying);

    scratch_remove(scratch);
    return tap_finish();
}
