#include "tools/inspect/verdict.h"

#include "tools/inspect/survey.h"
#include "tools/message.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_WIDTH = 96 };

struct verdict {
    const char *answer;    /* "yes", "no" or "maybe" */
    const char *why;       /* follows the binary's name */
    const char *advice;    /* or null */
    const char *if_silent; /* what a run without calls adds to that; or null */
};

static const struct verdict
    foreign = {"no", "is built for another processor or for 32 bits, and cannot load libluge.so",
               NULL, NULL},
    musl = {"no", "is built for musl, and cannot load libluge.so", "Build it with glibc.", NULL},
    all_static = {"no", "is linked statically, so nothing can be preloaded into it",
                  "Link it dynamically, to a shared LAPACK.", NULL},
    static_lapack = {"no", "has a LAPACK linked in statically", "Link it to a shared LAPACK.",
                     NULL},
    stripped_lapack = {"no", "seems to have a LAPACK linked in statically",
                       "Link it to a shared LAPACK.", NULL},
    library_lapack = {"no", "loads a library that has a LAPACK linked in statically",
                      "Link that library to a shared LAPACK.", NULL},
    privileged = {"no", "is setuid or setgid or has capabilities, so LD_PRELOAD is ignored",
                  "Relink it to luge, or run a copy without privileges.", NULL},
    privileged_relinked = {"yes", "is linked to luge", NULL,
                           "But it is setuid or setgid or has capabilities, so its calls are not "
                           "counted."},
    relinked = {"yes", "is linked to luge", NULL, "This run made no call of luge's routines."},
    importer = {"yes", "imports routines that luge takes over, itself or through a library", NULL,
                "This run did not call them, or did so on another node or with a cleared "
                "environment."},
    lapack_user = {"maybe", "has a LAPACK, but imports none of the routines that luge takes over",
                   "luge sees a call only if that LAPACK makes one through an exported name.",
                   NULL},
    julia = {"no", "calls LAPACK through pointers, which a preloaded library cannot replace",
             "BLAS.lbt_set_forward can lead them to luge: the manual has the recipe.", NULL},
    unknown = {"maybe", "could not be examined in full", NULL, NULL},
    host = {"maybe", "has no LAPACK, but what it loads or starts may have one",
            "Try `luge info` on the extension, plug-in or program that does the work.",
            "Nothing that it loaded or started on this node called one of luge's routines."},
    no_lapack = {"no", "uses no LAPACK at all",
                 "If it starts another program, try `luge info` on that.", NULL};

/* Leaves out libluge.so, and a LAPACK's or LAPACKE's calls of itself. */
static bool is_caller(const struct object *object)
{
    return object->import_count > 0 && !object->exports_lapack;
}

static bool is_lapack(const struct object *object)
{
    return object->exports_lapack && !object->is_luge && !object->is_program;
}

static bool embeds_lapack(const struct object *object)
{
    return object->defines_lapack && !object->is_luge && !is_lapack(object);
}

static bool is_luge(const struct object *object)
{
    return object->is_luge;
}

static bool can_load_code(const struct object *object)
{
    return object->can_load_code;
}

static bool any(const struct survey *survey, bool (*holds)(const struct object *))
{
    for (size_t i = 0; i < survey->count; i++)
        if (holds(survey->objects[i]))
            return true;
    return false;
}

/* Null if nothing keeps luge out. */
static const struct verdict *obstacle(const struct survey *survey)
{
    const struct object *binary = survey->objects[0];
    if (binary->is_foreign)
        return &foreign;
    if (binary->is_static)
        return &all_static;
    if (binary->uses_musl)
        return &musl;
    if (embeds_lapack(binary) && binary->import_count == 0 &&
        (binary->exports_lapack || !any(survey, is_caller)))
        return &static_lapack;
    if (binary->is_privileged)
        return any(survey, is_luge) ? &privileged_relinked : &privileged;
    return strcmp(basename(binary->path), "julia") == 0 ? &julia : NULL;
}

static const struct verdict *verdict_of(const struct survey *survey)
{
    const struct object *binary = survey->objects[0];
    const struct verdict *verdict = obstacle(survey);
    if (verdict)
        return verdict;
    if (any(survey, is_caller) || (binary->is_program && binary->import_count > 0))
        return any(survey, is_luge) ? &relinked : &importer;
    if (any(survey, is_lapack))
        return binary->has_symbols ? &lapack_user : &unknown;
    if (any(survey, embeds_lapack))
        return &library_lapack;
    if (binary->mentions_lapack && binary->has_symbols)
        return &stripped_lapack;
    if (!binary->has_symbols || survey->missing || survey->is_unlisted)
        return &unknown;
    return survey->script || any(survey, can_load_code) ? &host : &no_lapack;
}

static void append_subject(struct text *text, const struct survey *survey)
{
    if (survey->script)
        text_append(text, "%s is a script, and its interpreter ", shown(survey->script->path).text);
    text_append(text, "%s", shown(survey->objects[0]->path).text);
}

/* Each sentence on a line of its own. */
static void append_reasons(struct text *text, const struct survey *survey,
                           const struct verdict *verdict, bool was_silent)
{
    const struct object *binary = survey->objects[0];
    append_subject(text, survey);
    text_append(text, " %s.", verdict->why);
    if (survey->missing)
        text_append(text, "\n  It needs %s, which is missing or damaged.",
                    shown(survey->missing).text);
    else if (survey->is_unlisted)
        text_append(text, "\n  Its libraries are unknown: %s.",
                    binary->has_auditor ? "listing them would run its audit library"
                                        : "the loader refuses it or one of them");
    if (verdict == &unknown && !binary->has_symbols)
        text_append(text, "\n  It has no section headers, so its symbols were not read.");
    if (was_silent && verdict->if_silent)
        text_append(text, "\n  %s", verdict->if_silent);
    if (verdict->advice)
        text_append(text, "\n  %s", verdict->advice);
}

void verdict_append_cause(struct text *text, const char *program)
{
    struct survey survey = survey_take(program);
    if (survey.objects[0]->problem) {
        text_append(text, "The cause is unknown: ");
        append_subject(text, &survey);
        text_append(text, ": %s.", survey.objects[0]->problem);
    } else {
        append_reasons(text, &survey, verdict_of(&survey), true);
    }
    survey_free(&survey);
}

static void print_imports(const struct object *object)
{
    printf("Imported by %s:", shown(object->path).text);
    int column = LINE_WIDTH;
    for (size_t i = 0; i < object->import_count; i++) {
        if (column + (int)strlen(object->imports[i]) >= LINE_WIDTH)
            column = printf("\n ");
        column += printf(" %s", object->imports[i]);
    }
    putchar('\n');
}

/* The real file tells which LAPACK an alternative such as liblapack.so.3 is. */
static void print_lapack(const struct object *object)
{
    char *real = realpath(object->path, NULL);
    printf("LAPACK: %s%s\n", is_lapack(object) ? "" : "linked statically into ",
           shown(real ? real : object->path).text);
    free(real);
}

static void print_findings(const struct survey *survey, const struct verdict *verdict)
{
    int lapacks = 0;
    for (size_t i = 0; i < survey->count; i++) {
        const struct object *object = survey->objects[i];
        const bool is_stripped =
            object->mentions_lapack && (verdict == &stripped_lapack || verdict == &all_static);
        if (is_lapack(object) || embeds_lapack(object) || is_stripped) {
            print_lapack(object);
            lapacks++;
        }
    }
    if (lapacks == 0)
        puts("LAPACK: none found");
    for (size_t i = 0; i < survey->count; i++)
        if (i == 0 ? survey->objects[i]->import_count > 0 : is_caller(survey->objects[i]))
            print_imports(survey->objects[i]);
}

bool verdict_print(const char *program)
{
    struct survey survey = survey_take(program);
    const char *problem = survey.objects[0]->problem;
    char buffer[2 * LINE_SIZE];
    struct text text = text_in(buffer, sizeof buffer);
    if (problem) {
        append_subject(&text, &survey);
        warnx("%s: %s", buffer, problem);
    } else {
        const struct verdict *verdict = verdict_of(&survey);
        append_reasons(&text, &survey, verdict, false);
        printf("Can be intercepted: %s\n  %s\n", verdict->answer, buffer);
        print_findings(&survey, verdict);
    }
    survey_free(&survey);
    return !problem;
}
