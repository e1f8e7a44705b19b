#include "tools/inspect/survey.h"

#include "tools/inspect/libraries.h"
#include "tools/message.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* As in Linux, an interpreter may be a script in turn. */
enum { MOST_SCRIPTS = 5 };

static bool is_executable(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode) && access(path, X_OK) == 0;
}

static bool find_on_path(const char *name, char path[PATH_MAX])
{
    const char *folders = getenv("PATH");
    if (!folders)
        folders = "/bin:/usr/bin"; /* as for execvp */
    for (bool has_more = !strchr(name, '/'); has_more;) {
        const int length = (int)strcspn(folders, ":");
        snprintf(path, PATH_MAX, "%.*s%s%s", length, folders, length > 0 ? "/" : "", name);
        if (is_executable(path))
            return true;
        has_more = folders[length] == ':';
        folders += length + 1;
    }
    return false;
}

static struct object *read_command(const char *name)
{
    char path[PATH_MAX];
    return object_read(find_on_path(name, path) ? path : name, false);
}

static bool is_wrapper(const char *name)
{
    static const char *const wrappers[] = {"env",     "nice",    "timeout", "time",   "taskset",
                                           "numactl", "stdbuf",  "nohup",   "setsid", "ionice",
                                           "mpirun",  "mpiexec", "srun"};
    for (size_t i = 0; i < sizeof wrappers / sizeof *wrappers; i++)
        if (strcmp(basename(name), wrappers[i]) == 0)
            return true;
    return false;
}

/* A wrapper's options and their values seldom name a program. */
const char *survey_past_wrappers(char *const *command)
{
    const char *program = *command;
    char path[PATH_MAX];
    while (is_wrapper(program) && *++command)
        if (strchr(*command, '/') ? is_executable(*command) : find_on_path(*command, path))
            program = *command;
    return program;
}

static void add(struct survey *survey, struct object *object)
{
    survey->objects =
        allocated(reallocarray(survey->objects, survey->count + 1, sizeof(struct object *)));
    survey->objects[survey->count++] = object;
}

static void add_library(const char *path, bool is_found, void *context)
{
    struct survey *survey = context;
    if (is_found)
        add(survey, object_read(path, true));
    if (!survey->missing && (!is_found || survey->objects[survey->count - 1]->problem))
        survey->missing = allocated(strdup(path));
}

struct survey survey_take(const char *name)
{
    struct survey survey = {0};
    struct object *object = read_command(name);
    for (int depth = 0; *object->interpreter && depth < MOST_SCRIPTS; depth++) {
        struct object *script = object;
        object = read_command(script->interpreter);
        if (survey.script)
            object_free(script);
        else
            survey.script = script;
    }
    if (*object->interpreter)
        object->problem = "its #! lines lead to no program";
    add(&survey, object);
    if (!object->problem && !object->is_foreign && !object->is_static && !object->uses_musl)
        survey.is_unlisted =
            object->has_auditor || !libraries_visit(object->path, add_library, &survey);
    return survey;
}

void survey_free(struct survey *survey)
{
    if (survey->script)
        object_free(survey->script);
    for (size_t i = 0; i < survey->count; i++)
        object_free(survey->objects[i]);
    free(survey->objects);
    free(survey->missing);
}
