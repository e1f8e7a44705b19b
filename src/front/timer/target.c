#include "front/timer/target.h"

#include "front/context.h"
#include "front/provider/fallback.h"
#include "front/provider/provider_cache.h"
#include "front/report/labels.h"
#include "front/report/log.h"
#include "os/caller_state.h"
#include "os/loader.h"
#include "os/loading.h"
#include "os/objects.h"
#include "os/thread.h"

#include <stdlib.h>

struct search {
    const char *name;
    const void *call_site;
    void *global; /* by the loader, which alone knows of RTLD_GLOBAL */
    void *found;
    void *rival;   /* that another library would reach, if the caller is hidden */
    bool is_final; /* no library that is loaded later can change it */
};

static void *function_in(const struct link_map *object, const char *name)
{
    void *function = object_function(object, name);
    return function && !object_imports(object, "luge_private_timed") ? function : NULL;
}

/* What comes before the timer has had the call already. */
static void *among_initial(const char *name)
{
    const struct link_map *object = object_first();
    while (object && !(object_function(object, name) && !function_in(object, name)))
        object = object->l_next;
    for (; object && object_is_initial(object); object = object->l_next)
        if (function_in(object, name))
            return function_in(object, name);
    return NULL;
}

/* A global library comes first, unless the user was bound before that was loaded. */
static void *bound_for(const struct link_map *user, const struct search *search)
{
    const struct link_map *global = object_at(search->global), *scope[SCOPE_SIZE];
    for (const struct link_map *earlier = user; earlier; earlier = earlier->l_prev)
        if (earlier == global)
            return search->global;
    for (int i = 0, count = object_scope(user, scope); i < count; i++)
        if (function_in(scope[i], search->name))
            return function_in(scope[i], search->name);
    return search->global;
}

static void search_objects(void *context)
{
    struct search *search = context;
    search->found = among_initial(search->name);
    search->is_final = search->found;
    const struct link_map *caller = object_at(search->call_site);
    if (!search->found && caller &&
        (function_in(caller, search->name) || object_imports(caller, search->name)))
        search->found = bound_for(caller, search);
    if (search->found)
        return;
    /* A tail call hides its caller, which may be any object that imports the name. */
    for (const struct link_map *user = object_first(); user; user = user->l_next) {
        void *own = object_imports(user, search->name) ? bound_for(user, search) : NULL;
        if (own && own != search->found)
            *(search->found ? &search->rival : &search->found) = own;
    }
    if (!search->found) /* the caller may have asked dlsym */
        search->found = search->global || !caller ? search->global : bound_for(caller, search);
    for (const struct link_map *any = object_first(); any && !search->found; any = any->l_next)
        search->found = function_in(any, search->name);
}

static enum integer_width width_beside(const void *function)
{
    static const struct symbol dgetrf = {ROUTINE_GETRF, PRECISION_D, SPELLING_FORTRAN,
                                         VARIANT_PLAIN};
    return provider_linked(&dgetrf, function, "").width;
}

static _Noreturn void give_up(const char *name, const char *why)
{
    char buffer[LINE_SIZE];
    struct text line = text_in(buffer, sizeof buffer);
    text_append(&line, "luge: error in %s: %s. `luge run --no-summary` leaves it alone", name, why);
    fatal_end(&line);
}

static struct search search_for(const struct timed_name *name, const void *call_site)
{
    struct search search = {name->text, .call_site = call_site};
    if (loading_await(URGENCY_LOW)) {
        loader_enter();
        search.global = name->next(name->text);
        loader_leave();
    }
    objects_visit(search_objects, &search);
    /* A program may have chosen the name only because the timer has it. */
    if (!search.found && (fallback_named(context_settings(NULL)->lapack) || fallback_last_resort()))
        objects_visit(search_objects, &search);
    if (!search.found)
        give_up(name->text, "no library has this routine");
    if (!search.is_final) /* the loader does not know that the caller depends on it */
        objects_keep(search.found, &(bool){false});
    const bool is_plain = strlen(name->text) == strlen(timed_name(name->routine)) + 1;
    if (search.rival && is_plain && width_beside(search.found) != width_beside(search.rival))
        give_up(name->text, "cannot tell which library made this call, and the candidates differ "
                            "in their integers");
    return search;
}

/* A handler that jumped out would leave the loader locked. */
static struct search search_undisturbed(const struct timed_name *name, const void *call_site)
{
    struct caller_state caller;
    caller_state_save(&caller);
    int cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    const sigset_t before = signals_block_asynchronous();
    const struct search search = search_for(name, call_site);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_setcancelstate(cancellation, &cancellation);
    caller_state_restore(&caller);
    return search;
}

/* An answer holds until a library is loaded, as other code may then have the caller's address. */
struct target {
    struct target *next;
    const struct timed_name *name;
    const void *call_site;
    bool is_final;
    void *_Atomic function;
    atomic_ullong loads;
};

void *timed_target(const struct timed_name *name, const void *call_site)
{
    static struct target *_Atomic chains[PROVIDER_CHAINS];
    struct target *_Atomic *chain = &chains[provider_chain_of(call_site)], *target = *chain;
    while (target && !(target->call_site == call_site && target->name == name))
        target = target->next;
    if (target && target->is_final)
        return target->function;
    loader_counter *counter = loader_loads();
    const unsigned long long loads = counter ? *counter : 0;
    if (target && counter && target->loads == loads)
        return target->function;

    const struct search search = search_undisturbed(name, call_site);
    if (target) {
        target->function = search.found;
        target->loads = loads;
    } else if ((target = malloc(sizeof *target))) {
        *target = (struct target){*chain, name, call_site, search.is_final, search.found, loads};
        while (!atomic_compare_exchange_weak(chain, &target->next, target))
            continue;
    }
    return search.found;
}
