#include "tools/inspect/verdict.h"

#include "tools/inspect/survey.h"
#include "tools/json.h"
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
    relinked_alone =
        {"yes", "is linked to luge, and to no LAPACK",
         "Calls that luge passes on go to LUGE_LAPACK, or else to luge's own OpenBLAS. "
         "If the linker dropped the program's LAPACK, link with -Wl,--no-as-needed.",
         "This run made no call of luge's routines."},
    relinked_late = {"no", "is linked to luge after its LAPACK, which therefore gets the calls",
                     "Put -lluge before the LAPACK, or start it with `luge run`.", NULL},
    scipy_user = {"yes", "takes its LAPACK and BLAS from SciPy, whose calls luge intercepts", NULL,
                  NULL},
    r = {"yes", "starts R, which loads a shared LAPACK", NULL,
         "This run made no call of luge's routines."},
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
    no_lapack = {"no", "uses no LAPACK at all", NULL, NULL};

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

/* The objects are in the order in which the loader looks for a name. */
static const struct verdict *relinked_verdict(const struct survey *survey, bool is_preloaded)
{
    for (size_t i = 1; !is_preloaded && i < survey->count && !survey->objects[i]->is_luge; i++)
        if (survey->objects[i]->exports_getrf)
            return &relinked_late;
    for (size_t i = 1; i < survey->count; i++)
        if (survey->objects[i]->exports_getrf && !survey->objects[i]->is_luge)
            return &relinked;
    return survey->missing ? &relinked : &relinked_alone;
}

static const struct verdict *verdict_of(const struct survey *survey, bool is_preloaded)
{
    const struct object *binary = survey->objects[0];
    const struct verdict *verdict = obstacle(survey);
    if (verdict)
        return verdict;
    if (any(survey, is_caller) || (binary->is_program && binary->import_count > 0))
        return any(survey, is_luge) ? relinked_verdict(survey, is_preloaded) : &importer;
    if (binary->uses_scipy)
        return &scipy_user;
    if (strcmp(basename(binary->path), "Rscript") == 0)
        return &r;
    if (any(survey, is_lapack))
        return binary->has_symbols ? &lapack_user : &unknown;
    if (any(survey, embeds_lapack))
        return &library_lapack;
    if (binary->mentions_lapack && binary->has_symbols)
        return &stripped_lapack;
    if (!binary->has_symbols || survey->missing || survey->is_unlisted)
        return &unknown;
    return survey->script || binary->can_start_programs || any(survey, can_load_code) ? &host
                                                                                      : &no_lapack;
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
        append_reasons(text, &survey, verdict_of(&survey, true), true);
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

/* Or has one linked in. */
static bool has_lapack(const struct object *object, const struct verdict *verdict)
{
    return is_lapack(object) || embeds_lapack(object) ||
           (object->mentions_lapack && (verdict == &stripped_lapack || verdict == &all_static));
}

static bool shows_imports(const struct survey *survey, size_t i)
{
    return i == 0 ? survey->objects[i]->import_count > 0 : is_caller(survey->objects[i]);
}

/* The real file tells which LAPACK an alternative such as liblapack.so.3 is. */
static const char *real_path(const struct object *object, char real[PATH_MAX])
{
    return realpath(object->path, real) ? real : object->path;
}

static void print_findings(const struct survey *survey, const struct verdict *verdict)
{
    int lapacks = 0;
    char real[PATH_MAX];
    for (size_t i = 0; i < survey->count; i++) {
        const struct object *object = survey->objects[i];
        if (has_lapack(object, verdict)) {
            printf("LAPACK: %s%s\n", is_lapack(object) ? "" : "linked statically into ",
                   shown(real_path(object, real)).text);
            lapacks++;
        }
    }
    if (lapacks == 0 && verdict != &scipy_user && verdict != &r)
        puts("LAPACK: none found");
    for (size_t i = 0; i < survey->count; i++)
        if (shows_imports(survey, i))
            print_imports(survey->objects[i]);
}

static void print_json(const struct survey *survey, const struct verdict *verdict,
                       const char *reasons)
{
    char real[PATH_MAX];
    json_begin();
    json_string("binary", survey->objects[0]->path);
    json_string("can_be_intercepted", verdict->answer);
    json_split("notes", reasons, "\n  ");
    json_open("lapacks", '[');
    for (size_t i = 0; i < survey->count; i++) {
        if (!has_lapack(survey->objects[i], verdict))
            continue;
        json_open(NULL, '{');
        json_string("path", real_path(survey->objects[i], real));
        json_bool("is_static", !is_lapack(survey->objects[i]));
        json_close('}');
    }
    json_close(']');
    json_open("imports", '{');
    for (size_t i = 0; i < survey->count; i++) {
        if (!shows_imports(survey, i))
            continue;
        json_open(survey->objects[i]->path, '[');
        for (size_t k = 0; k < survey->objects[i]->import_count; k++)
            json_string(NULL, survey->objects[i]->imports[k]);
        json_close(']');
    }
    json_close('}');
    json_print();
}

bool verdict_print(const char *program, bool as_json)
{
    struct survey survey = survey_take(program);
    const char *problem = survey.objects[0]->problem;
    char buffer[2 * LINE_SIZE];
    struct text text = text_in(buffer, sizeof buffer);
    if (problem) {
        append_subject(&text, &survey);
        warnx("%s: %s", buffer, problem);
    } else {
        const struct verdict *verdict = verdict_of(&survey, false);
        append_reasons(&text, &survey, verdict, false);
        if (as_json) {
            print_json(&survey, verdict, buffer);
        } else {
            printf("Can be intercepted: %s\n  %s\n", verdict->answer, buffer);
            print_findings(&survey, verdict);
        }
    }
    survey_free(&survey);
    return !problem;
}
