/* The settings table: what it accepts and refuses, and that the manual says the same. */
#include "settings/settings.h"
#include "testing/support/tap.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SIXTEEN "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15"

static const struct example {
    const char *name, *typed, *meant; /* null if it is refused */
} examples[] = {
    {"LUGE_DEVICES", "None", "none"},
    {"LUGE_DEVICES", " 0, 1 ,1\r", "0,1,1"},
    {"LUGE_DEVICES", "2,", "2"},
    {"LUGE_DEVICES", "HOST, host", "host,host"},
    {"LUGE_DEVICES", SIXTEEN, SIXTEEN},
    {"LUGE_DEVICES", SIXTEEN ",0", NULL},
    {"LUGE_DEVICES", "0,host", NULL},
    {"LUGE_DEVICES", "host,0", NULL},
    {"LUGE_DEVICES", "0,,1", NULL},
    {"LUGE_DEVICES", "0 1", NULL},
    {"LUGE_DEVICES", ",", NULL},
    {"LUGE_DEVICES", "-1", NULL},
    {"LUGE_DEVICES", "hosts", NULL},
    {"LUGE_DEVICES", "4294967296", NULL},
    {"LUGE_MIN_SIZE", "+010", "10"},
    {"LUGE_MIN_SIZE", "9223372036854775807", "9223372036854775807"},
    {"LUGE_MIN_SIZE", "9223372036854775808", NULL},
    {"LUGE_MIN_SIZE", "18446744073709551617", NULL},
    {"LUGE_MIN_SIZE", "0", NULL},
    {"LUGE_MIN_SIZE", "1e3", NULL},
    {"LUGE_BLOCK", "4096", "4096"},
    {"LUGE_BLOCK", "AUTO", "auto"},
    {"LUGE_BLOCK", "4097", NULL},
    {"LUGE_BLOCK", "64.0", NULL},
    {"LUGE_PANEL", "CPU", "cpu"},
    {"LUGE_PANEL", "gpu", "gpu"},
    {"LUGE_PANEL", "both", NULL},
    {"LUGE_RANKS", " 1 ", "1"},
    {"LUGE_RANKS", "0", NULL},
    {"LUGE_PEER", "Off", "off"},
    {"LUGE_PEER", "on", NULL},
    {"LUGE_EMULATION", " On", "on"},
    {"LUGE_EMULATION", "fast", NULL},
    {"LUGE_SCALAPACK", "cuSOLVERMp", "cusolvermp"},
    {"LUGE_SCALAPACK", "slate", NULL},
    {"LUGE_MEMORY", "512k", "512K"},
    {"LUGE_MEMORY", "8GB", "8G"},
    {"LUGE_MEMORY", "8 GIB", "8G"},
    {"LUGE_MEMORY", "1.5G", "1536M"},
    {"LUGE_MEMORY", ".5Ti", "512G"},
    {"LUGE_MEMORY", "1.50000000000000000000000001K", "1536"},
    {"LUGE_MEMORY", "1000 B", "1000"},
    {"LUGE_MEMORY", "12.5 %", "12.5%"},
    {"LUGE_MEMORY", "100%", "100%"},
    {"LUGE_MEMORY", "101%", NULL},
    {"LUGE_MEMORY", "0%", NULL},
    {"LUGE_MEMORY", "0", NULL},
    {"LUGE_MEMORY", "1.5", NULL},
    {"LUGE_MEMORY", "1,5G", NULL},
    {"LUGE_MEMORY", "G", NULL},
    {"LUGE_MEMORY", "8iB", NULL},
    {"LUGE_MEMORY", "8388608T", NULL},
    {"LUGE_MEMORY", "99999999999999999999.5", NULL},
    {"LUGE_STEAL", "auto", "auto"},
    {"LUGE_STEAL", "0.0", "0"},
    {"LUGE_STEAL", "0.1", "0.1"},
    {"LUGE_STEAL", "12.5 %", "0.125"},
    {"LUGE_STEAL", "25", NULL},
    {"LUGE_GREEN", "Off", "off"},
    {"LUGE_GREEN", "threads", "threads"},
    {"LUGE_GREEN", "on", NULL},
    {"LUGE_TUNING", "None", "none"},
    {"LUGE_TUNING", " /Site/luge ", "/Site/luge"},
    {"LUGE_THREADS", "256", "256"},
    {"LUGE_THREADS", "257", NULL},
    {"LUGE_SCHEDULE", "7", "7"},
    {"LUGE_SCHEDULE", "-7", NULL},
    {"LUGE_STRICT", "True", "1"},
    {"LUGE_STRICT", "1", "1"},
    {"LUGE_STRICT", "no", "0"},
    {"LUGE_STRICT", "2", NULL},
    {"LUGE_LAPACK", "libmkl_rt.so", "libmkl_rt.so"},
    {"LUGE_LOG", " My Log.txt\r\n", "/dev/My Log.txt"},
    {"LUGE_LOG", "./off", "/dev/./off"},
    {"LUGE_LOG", "OFF", ""},
    {"LUGE_LOG", "1", "stderr"},
    {"LUGE_LOG", "-", "stdout"},
    {"LUGE_LOG", "2", NULL},
    {"LUGE_LOG", "debug", NULL},
    {"LUGE_TRACE", "/tmp/trace.json", "/tmp/trace.json"},
    {"LUGE_TRACE", "0", ""},
    {"LUGE_TRACE", "/dev/null", ""},
    {"LUGE_TRACE", "yes", NULL},
    {"LUGE_TRACE", "stdout", NULL},
    {"LUGE_TUNING", "false", "none"},
    {"LUGE_TUNING", "on", "auto"},
    {"LUGE_TUNING", "site/", "/dev/site/"},
    {"LUGE_LAPACK", "none", ""},
    {"LUGE_LAPACK", "lib/liblapack.so", "/dev/lib/liblapack.so"},
    {"LUGE_LOG", "StdErr", "stderr"},
};
enum { EXAMPLE_COUNT = sizeof examples / sizeof *examples };

static const struct settings defaults;

static bool shows(const struct setting *setting, const struct settings *settings,
                  const char *expected)
{
    char value[SETTING_VALUE_SIZE];
    setting_format(setting, settings, value, sizeof value);
    return strcmp(value, expected) == 0;
}

/* Every setting as one of the accepted examples leaves it. */
static struct settings unusual_settings(void)
{
    struct settings settings = defaults;
    for (int i = EXAMPLE_COUNT - 1; i >= 0; i--)
        if (examples[i].meant)
            setting_parse(setting_named(examples[i].name), examples[i].typed, &settings);
    return settings;
}

static void test_example(const struct example *example)
{
    const struct setting *setting = setting_named(example->name);
    struct settings settings = unusual_settings();
    char before[SETTING_VALUE_SIZE], buffer[LINE_SIZE];
    setting_format(setting, &settings, before, sizeof before);
    struct text typed = text_in(buffer, sizeof buffer);
    text_append_quoted(&typed, example->typed);

    const bool accepted = setting_parse(setting, example->typed, &settings);
    if (example->meant)
        tap_check(accepted && shows(setting, &settings, example->meant) &&
                      setting_parse(setting, example->meant, &settings) &&
                      shows(setting, &settings, example->meant),
                  "%s=%s means %s", example->name, typed.data, example->meant);
    else
        tap_check(!accepted && shows(setting, &settings, before), "%s=%s is refused", example->name,
                  typed.data);
}

static void test_blank_is_default(const struct setting *setting)
{
    struct settings settings = unusual_settings();
    char standard[SETTING_VALUE_SIZE];
    setting_format(setting, &defaults, standard, sizeof standard);
    tap_check(setting_parse(setting, " \r", &settings) && shows(setting, &settings, standard),
              "a blank %s is the default", setting->name);
}

static void test_environment(void)
{
    for (int i = 0; i < SETTING_COUNT; i++)
        unsetenv(setting_table[i].name);
    setenv("LUGE_DEVICES", "3,1", 1);
    setenv("LUGE_MEMORY", "50%", 1);
    setenv("LUGE_BLOCK", "wide", 1);
    setenv("LUGE_TRACE", "/t.json", 1);
    struct settings s = unusual_settings();
    settings_from_environment(&s);
    tap_check(s.devices.kind == DEVICES_CUDA && s.devices.count == 2 && s.devices.ordinal[0] == 3 &&
                  s.devices.ordinal[1] == 1 && s.memory.fraction == .5 && s.memory.bytes == 0 &&
                  s.block == 0 && s.threads == 0 && strcmp(s.trace, "/t.json") == 0 && !s.log[0],
              "the environment fills in every field");
}

static void test_longest_path(void)
{
    struct settings settings = defaults;
    char path[SETTING_PATH_SIZE + 1] = "";
    memset(path, '/', SETTING_PATH_SIZE);
    const struct setting *log = setting_named("LUGE_LOG");
    tap_check(!setting_parse(log, path, &settings) && setting_parse(log, path + 1, &settings) &&
                  shows(log, &settings, path + 1),
              "a path is kept whole or refused");
    memset(path, 'x', SETTING_PATH_SIZE);
    tap_check(!setting_parse(log, path + strlen("/dev/"), &settings) &&
                  setting_parse(log, path + strlen("/dev/") + 1, &settings),
              "the directory counts towards a relative one's length");
}

static void test_quoting(void)
{
    char buffer[LINE_SIZE];
    struct text text = text_in(buffer, sizeof buffer);
    text_append_word(&text, "\u00e9\u20ac\xc2\x9b\u2028\xff\xed\xa0\x80\xe2\x82");
    tap_check(
        strcmp(buffer, "\"\u00e9\u20ac\\xc2\\x9b\\xe2\\x80\\xa8\\xff\\xed\\xa0\\x80\\xe2\\x82\"") ==
            0,
        "a user's text is shown as one line of valid UTF-8 without controls");
}

static void test_manual(void)
{
    char path[SETTING_PATH_SIZE], line[LINE_SIZE], row[LINE_SIZE], standard[32];
    snprintf(path, sizeof path, "%s/docs/settings.md", getenv("top_srcdir"));
    FILE *manual = fopen(path, "r");
    int rows = 0;
    while (manual && fgets(line, sizeof line, manual)) {
        if (strstr(line, "| `LUGE_") != line || rows++ >= SETTING_COUNT)
            continue;
        const struct setting *setting = &setting_table[rows - 1];
        setting_format(setting, &defaults, standard, sizeof standard);
        snprintf(row, sizeof row, "| `%s` | %s | %s | %s |\n", setting->name, setting->meaning,
                 setting->accepted, standard[0] ? standard : "unset");
        if (!tap_check(strcmp(line, row) == 0, "the manual's row for %s", setting->name))
            tap_note("should be: %s", row);
    }
    tap_check(rows == SETTING_COUNT, "the manual has a row for each setting, and no other");
    if (manual)
        fclose(manual);
}

int main(void)
{
    test_manual();
    if (chdir("/dev") != 0) /* for relative paths */
        return EXIT_FAILURE;
    for (int i = 0; i < EXAMPLE_COUNT; i++)
        test_example(&examples[i]);
    for (int i = 0; i < SETTING_COUNT; i++)
        test_blank_is_default(&setting_table[i]);
    test_environment();
    test_longest_path();
    test_quoting();
    return tap_finish();
}
