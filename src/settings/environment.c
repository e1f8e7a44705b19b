/* The settings that a process starts with: the site's file, and over that its own variables. */
#include "os/descriptors.h"
#include "settings/spelling.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

enum { MOST_FILE_BYTES = 16 << 10 };

/* The program may change it before its first call, at which the variables are read. */
static const char *directory_at_load(void)
{
    static char directory[PATH_MAX];
    return directory[0] == '/' ? directory : getcwd(directory, sizeof directory);
}

__attribute__((constructor)) static void note_directory(void)
{
    const int error = errno;
    directory_at_load();
    errno = error;
}

/* No file is the environment, and line 0 the whole file. */
struct origin {
    const char *file;
    int line;
};

static struct text complaint_in(char buffer[LINE_SIZE], struct origin origin)
{
    struct text line = text_in(buffer, LINE_SIZE);
    text_append(&line, "luge: ");
    if (origin.file) {
        text_append_word(&line, origin.file);
        text_append(&line, origin.line > 0 ? ", line %d: " : ": ", origin.line);
    }
    return line;
}

static void complain(struct origin origin, const char *fault)
{
    char buffer[LINE_SIZE];
    struct text line = complaint_in(buffer, origin);
    text_append(&line, "%s", fault);
    text_write_line(&line, STDERR_FILENO);
}

static void complain_of_name(struct origin origin, struct word name, const struct setting *near)
{
    char buffer[LINE_SIZE], own[64];
    snprintf(own, sizeof own, "%.*s", (int)(name.end - name.begin), name.begin);
    struct text line = complaint_in(buffer, origin);
    text_append_word(&line, own);
    text_append(&line, near ? " is no setting; did you mean %s?" : " is no setting",
                near ? near->name : "");
    text_write_line(&line, STDERR_FILENO);
}

static void take(struct origin origin, const struct setting *setting, const char *value,
                 struct settings *settings)
{
    if ((setting->path && getauxval(AT_SECURE)) ||
        setting_parse_from(directory_at_load(), setting, word_trimmed(value), settings))
        return;
    char buffer[LINE_SIZE];
    struct text line = complaint_in(buffer, origin);
    text_append(&line, "%s=", setting->name);
    text_append_quoted(&line, value);
    text_append(&line, ": expected %s; using the default", setting->accepted);
    text_write_line(&line, STDERR_FILENO);
}

/* Ends the value where its quotes or a comment do. Null if a quote is not closed. */
static char *bare_value(char *value)
{
    value += strspn(value, " \t");
    const bool is_quoted = *value == '"' || *value == '\'';
    char *end = is_quoted ? strchr(value + 1, *value) : value;
    while (!is_quoted && *end &&
           !(*end == '#' && (end == value || end[-1] == ' ' || end[-1] == '\t')))
        end++;
    if (end)
        *end = '\0';
    return end ? value + is_quoted : NULL;
}

/* NAME=VALUE, also as a shell would have it. */
static void take_line(struct origin origin, char *line, struct settings *settings)
{
    struct word name = word_trimmed(line);
    if (word_is_empty(name) || word_take(&name, "#"))
        return;
    char *equals = strchr(line, '='), *value = equals ? bare_value(equals + 1) : NULL;
    if (!value) {
        complain(origin, equals ? "a quote is not closed" : "expected NAME=VALUE");
        return;
    }
    name.end = equals;
    word_take(&name, "export ");
    const struct word given = name = word_without_blanks(name);
    word_take(&name, "LUGE_");
    const struct setting *setting = setting_near(name);
    if (setting && word_is(name, setting->name + strlen("LUGE_")))
        take(origin, setting, value, settings);
    else
        complain_of_name(origin, given, setting);
}

/* Returns what is wrong, or null. */
static const char *read_text(FILE *file, char text[MOST_FILE_BYTES + 2])
{
    const size_t length = fread(text, 1, MOST_FILE_BYTES + 1, file);
    return ferror(file)               ? "it cannot be read, and is ignored"
           : length > MOST_FILE_BYTES ? "it is over 16 KiB, and is ignored"
           : strlen(text) < length    ? "it is not UTF-8 text, and is ignored"
                                      : NULL;
}

static void take_site_file(struct settings *settings)
{
    const char *named = secure_getenv("LUGE_DEFAULTS");
    const bool is_named = named && *named;
    struct origin origin = {is_named ? named : LUGE_SYSCONFDIR "/luge/defaults.conf", 0};
    if (word_is(word_trimmed(origin.file), "none"))
        return;
    RESERVE_STANDARD_DESCRIPTORS();
    FILE *file = fopen(origin.file, "rce");
    if (!file) {
        if (is_named || errno != ENOENT)
            complain(origin, "it cannot be opened, and is ignored");
        return;
    }
    char *text = calloc(MOST_FILE_BYTES + 2, 1);
    const char *fault = text ? read_text(file, text) : "there is no memory to read it";
    fclose(file);
    if (fault)
        complain(origin, fault);
    for (char *rest = fault ? NULL : text + (strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
         rest;) {
        char *line = rest;
        rest = strpbrk(line, "\r\n");
        const int ending = rest && rest[0] == '\r' && rest[1] == '\n' ? 2 : 1;
        if (rest) {
            *rest = '\0';
            rest += ending;
        }
        origin.line++;
        take_line(origin, line, settings);
    }
    free(text);
}

static void look_for_misspelling(const char *variable)
{
    const struct word given = {variable, strchrnul(variable, '=')};
    struct word name = given;
    const struct setting *near = word_take(&name, "LUGE_") ? setting_near(name) : NULL;
    const size_t length = (size_t)(given.end - given.begin);
    if (near && (strlen(near->name) != length || memcmp(near->name, variable, length) != 0))
        complain_of_name((struct origin){0}, given, near);
}

void settings_from_environment(struct settings *settings)
{
    memset(settings, 0, sizeof *settings);
    take_site_file(settings);
    for (int i = 0; i < SETTING_COUNT; i++) {
        const char *value = getenv(setting_table[i].name); /* NOLINT(concurrency-mt-unsafe) */
        if (value)
            take((struct origin){0}, &setting_table[i], value, settings);
    }
    for (char **variable = environ; variable && *variable; variable++)
        look_for_misspelling(*variable);
}
