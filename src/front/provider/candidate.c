#include "front/provider/candidate.h"

#include "os/loader.h"
#include "os/loading.h"
#include "os/objects.h"

#include <dlfcn.h>
#include <stdatomic.h>

/* The question of one visit, and its answer. */
struct query {
    const void *object;
    const struct symbol *symbol;
    int index;
    enum role role;
    struct candidate candidate;
    struct call_origin origin;
};

/* LUGE_LAPACK's library and the last resort. Contexts may name more, and take turns. */
enum { MOST_DISOWNED = 8 };
static const void *_Atomic disowned[MOST_DISOWNED];

static void *function_in(const struct link_map *object, const struct symbol *symbol)
{
    return object_function(object, symbol_name(symbol).text);
}

/* Of any installation. */
static bool is_luge(const struct link_map *object)
{
    return object_function(object, "luge_version") || object_function(object, "luge_blas_version");
}

/* In a LAPACK that has bare names, each is an alias of the Fortran one. */
static bool is_foreign(const struct link_map *object, const struct symbol *symbol)
{
    struct symbol fortran = *symbol;
    fortran.spelling = symbol_in_fortran(*symbol).spelling;
    return symbol_is_bare(symbol) && function_in(object, symbol) != function_in(object, &fortran);
}

/* A call that reached luge has been through such an object already. */
static bool is_before_luge(const struct link_map *object, const struct symbol *symbol)
{
    for (const struct link_map *earlier = object; symbol_is_blas(symbol) && earlier;
         earlier = earlier->l_prev)
        if (is_luge(earlier) && function_in(earlier, symbol))
            return false;
    if (symbol_is_blas(symbol))
        return object_is_initial(object);
    const struct link_map *later = object;
    while (later && later != loader_own_object())
        later = later->l_next;
    return later && object_is_initial(object);
}

/* A wrapper with no means but RTLD_NEXT. It would call null if no LAPACK came after it. */
static bool needs_next(const struct link_map *object, const struct symbol *symbol)
{
    return object_imports(object, "dlsym") && !object_imports(object, "dlopen") &&
           !object_function(object,
                            symbol_sibling(symbol, symbol_is_blas(symbol) ? "scal" : "laswp").text);
}

/* Whether a call of the first object's function can end anywhere but in a luge. */
static bool may_serve(const struct link_map *const *scope, int count, const struct symbol *symbol)
{
    for (int i = 0; i < count; i++) {
        if (!function_in(scope[i], symbol))
            continue;
        if (is_luge(scope[i]))
            return false;
        if (is_foreign(scope[i], symbol))
            return !is_before_luge(scope[i], symbol);
        if (!needs_next(scope[i], symbol))
            return true;
    }
    return false;
}

static struct candidate candidate_of(const struct link_map *object, const struct symbol *symbol)
{
    const bool is_renamed = symbol->spelling == SPELLING_FORTRAN_64;
    const char *nan_switch = is_renamed ? "LAPACKE_get_nancheck64_" : "LAPACKE_get_nancheck";
    return (struct candidate){function_in(object, symbol), is_foreign(object, symbol),
                              object->l_name, (int (*)(void))object_function(object, nan_switch),
                              symbol_is_blas(symbol)
                                  ? object_function(object, symbol_sibling(symbol, "scal").text)
                                  : NULL};
}

/* Whether calls of the name come in there. */
static bool is_entrance(const struct link_map *object, const struct symbol *symbol)
{
    return object == loader_own_object() || (symbol_is_blas(symbol) && is_luge(object));
}

static void find_candidate(void *context)
{
    struct query *query = context;
    const struct link_map *scope[SCOPE_SIZE], *object = object_at(query->object);
    const int count = object || !query->object ? object_scope(object, scope) : 0;
    int at = 0;
    while (!object && at < count && !is_entrance(scope[at], query->symbol))
        at++;
    const struct symbol_name name = symbol_name(query->symbol);
    for (; at < count && !query->candidate.function; at++)
        if (object_function(scope[at], name.text) &&
            may_serve(scope + at, count - at, query->symbol) && query->index-- == 0)
            query->candidate = candidate_of(scope[at], query->symbol);
    /* A wrapper leaves the switch to the LAPACKE behind it. */
    for (; query->candidate.function && !query->candidate.get_nancheck && at < count; at++)
        query->candidate.get_nancheck = candidate_of(scope[at], query->symbol).get_nancheck;
}

struct candidate candidate_in(const void *object, const struct symbol *symbol, int index)
{
    struct query query = {object, symbol, .index = index};
    objects_visit(find_candidate, &query);
    return query.candidate;
}

static void ask_if_luge_is_initial(void *answer)
{
    *(bool *)answer = object_is_initial(loader_own_object());
}

/* Only the loader knows of RTLD_GLOBAL. Were luge just a plug-in's dependency, RTLD_NEXT would mean
 * that plug-in's others, whoever calls. */
const void *candidate_in_global_scope(const struct symbol *symbol)
{
    bool is_initial = false;
    objects_visit(ask_if_luge_is_initial, &is_initial);
    if (!is_initial || !loading_await(URGENCY_LOW))
        return NULL;
    loader_enter();
    const void *function = dlsym(RTLD_NEXT, symbol_name(symbol).text);
    dlerror(); /* NOLINT(concurrency-mt-unsafe): the program must not see our failed look-ups */
    loader_leave();
    return function;
}

void candidate_disown(const void *object)
{
    static atomic_uint count;
    disowned[count++ % MOST_DISOWNED] = object;
}

static bool scope_has(const struct link_map *object, bool (*test)(const struct link_map *))
{
    const struct link_map *scope[SCOPE_SIZE];
    for (int i = object_scope(object, scope); i-- > 0;)
        if (test(scope[i]))
            return true;
    return false;
}

static bool is_disowned(const struct link_map *object)
{
    const struct link_map *scope[SCOPE_SIZE];
    for (int d = 0; d < MOST_DISOWNED && disowned[d]; d++)
        for (int i = object_scope(object_at(disowned[d]), scope); i-- > 0;)
            if (scope[i] == object)
                return true;
    return false;
}

/* A library reaches even its own function through luge. */
static void find_next_object(void *context)
{
    struct query *query = context;
    const struct symbol_name name = symbol_name(query->symbol);
    const struct link_map *previous = object_at(query->object);
    const struct link_map *object = previous ? previous->l_next : object_first();
    for (query->object = NULL; object && !query->object; object = object->l_next) {
        const bool defines = object_function(object, name.text);
        const bool has_role = query->role == ROLE_DEFINER
                                  ? defines
                                  : object_imports(object, name.text) ||
                                        (defines && is_foreign(object, query->symbol));
        if (has_role && !is_luge(object) && !is_disowned(object))
            query->object = object->l_ld;
    }
}

const void *candidate_next_object(const void *previous, const struct symbol *symbol, enum role role)
{
    struct query query = {previous, symbol, .role = role};
    objects_visit(find_next_object, &query);
    return query.object;
}

static bool defines_any(const struct link_map *object, struct symbol symbol)
{
    for (symbol.routine = 0; symbol.routine < ROUTINE_COUNT; symbol.routine++)
        for (symbol.variant = 0; symbol.variant <= VARIANT_CBLAS; symbol.variant++)
            for (symbol.spelling = 0; symbol.spelling < SPELLING_COUNT; symbol.spelling++)
                if (symbol_signature(&symbol)->count > 0 && function_in(object, &symbol))
                    return true;
    return false;
}

static void find_origin(void *context)
{
    struct query *query = context;
    const struct link_map *object = object_at(query->object);
    if (!object)
        return;
    const bool has_function = function_in(object, query->symbol);
    const bool imports = !has_function && object_imports(object, symbol_name(query->symbol).text);
    const bool defines = has_function && !is_luge(object) && !needs_next(object, query->symbol);
    const bool is_lapack = defines_any(object, *query->symbol);
    query->origin = (struct call_origin){
        imports || defines, imports && scope_has(object, is_luge), is_lapack,
        imports && !is_lapack && !object_calls_directly(object, query->object)};
}

struct call_origin candidate_origin(const void *call_site, const struct symbol *symbol)
{
    struct query query = {.object = call_site, .symbol = symbol};
    objects_visit(find_origin, &query);
    return query.origin;
}
