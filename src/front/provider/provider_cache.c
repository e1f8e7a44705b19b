#include "front/provider/provider_cache.h"

#include "front/context.h"
#include "front/provider/probe.h"
#include "front/report/log.h"
#include "os/loader.h"
#include "os/loading.h"
#include "os/objects.h"
#include "os/thread.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

struct provider_entry *_Atomic provider_chains[PROVIDER_CHAINS];

/* The newest, which hides any other. */
static struct provider_entry *entry_for(const struct provider_request *request)
{
    struct provider_entry *entry = provider_chains[provider_chain_of(request->call_site)];
    while (entry && !(entry->call_site == request->call_site &&
                      (entry->export != NULL) == request->is_callers &&
                      symbols_match(&entry->provider.symbol, request->symbol) &&
                      strcmp(entry->lapack_setting, request->lapack_setting) == 0))
        entry = entry->next;
    return entry;
}

static void add(const struct provider_request *request, const struct provider *provider,
                loader_counter *counter, unsigned long long count)
{
    const size_t setting_size = strlen(request->lapack_setting) + 1;
    struct provider_entry *entry = malloc(sizeof *entry + setting_size);
    if (!entry)
        return;
    const struct symbol *export = request->is_callers ? request->symbol : NULL;
    struct provider_entry *_Atomic *chain = &provider_chains[provider_chain_of(request->call_site)];
    *entry = (struct provider_entry){*chain, request->call_site, counter, count, export, *provider};
    memcpy(entry->lapack_setting, request->lapack_setting, setting_size);
    while (!atomic_compare_exchange_weak(chain, &entry->next, entry))
        continue;
}

static bool is_worth_keeping(const struct provider *provider)
{
    /* That there is no oneMKL or LAPACKE is an answer too. */
    return (provider->function || symbol_is_optional(&provider->symbol)) && provider->is_kept &&
           provider->doubt != DOUBT_MIXED;
}

static loader_counter never = 0;

static void move_to_object(void *request)
{
    const void **site = &((struct provider_request *)request)->call_site;
    const struct link_map *object = object_at(*site);
    const bool is_callers = ((struct provider_request *)request)->is_callers;
    *site = object && (!is_callers || object_calls_directly(object, *site)) ? object->l_ld : NULL;
}

/* For a direct call the answer depends on its object alone, and a LAPACK has hundreds of call
 * sites. */
static struct provider search_once_per_object(const struct provider_request *request)
{
    struct provider_request shared = *request;
    objects_visit(move_to_object, &shared);
    const struct provider_entry *known = shared.call_site ? entry_for(&shared) : NULL;
    if (known)
        return known->provider;
    const struct provider provider = provider_search(request);
    if (shared.call_site && is_worth_keeping(&provider) && !provider.may_change)
        add(&shared, &provider, &never, never);
    return provider;
}

/* A handler that jumped out would leave the loader locked, or a probe marked as running. */
static struct provider search_undisturbed(const struct provider_request *request)
{
    int cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    const sigset_t before = signals_block_asynchronous();
    const struct provider provider =
        request->is_linked ? provider_search(request) : search_once_per_object(request);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_setcancelstate(cancellation, &cancellation);
    return provider;
}

static struct provider look_up(const struct provider_request *request)
{
    struct provider_entry *old = entry_for(request);
    /* While a slow dlopen goes on, its libraries are not fit to be probed. */
    if (provider_is_current(old) || (old && !loading_await(URGENCY_LOW)))
        return old->provider;
    loader_counter *loads = loader_loads();
    const unsigned long long count = loads ? *loads : 0;
    struct provider provider = search_undisturbed(request);
    provider.tiny.shorter = INT64_MIN; /* not even a negative size */
    if (request->is_callers && provider_takes_as_given(&provider) &&
        !context_settings(NULL)->log[0])
        provider.tiny = offload_tiny_limits(request->symbol->routine, context_settings(NULL));
    if (!is_worth_keeping(&provider))
        return provider;
    if (!provider.may_change)
        add(request, &provider, &never, never);
    else if (old && old->provider.function == provider.function &&
             old->provider.caller_width == provider.caller_width &&
             old->provider.doubt == provider.doubt)
        old->count = count;
    else if (loads)
        add(request, &provider, loads, count);
    return provider;
}

struct provider provider_for(const struct symbol *symbol, const void *call_site,
                             const char *lapack_setting)
{
    return look_up(
        &(struct provider_request){symbol, call_site, lapack_setting, .is_callers = false});
}

struct provider provider_linked(const struct symbol *symbol, const void *call_site,
                                const char *lapack_setting)
{
    return search_undisturbed(
        &(struct provider_request){symbol, call_site, lapack_setting, .is_linked = true});
}

static void voice_doubt(const struct provider *provider)
{
    static atomic_bool has_warned;
    char buffer[LINE_SIZE];
    struct text line = text_in(buffer, sizeof buffer);
    if (provider->doubt == DOUBT_MIXED) {
        text_append(&line,
                    "luge: error in %s: cannot tell which library made this call, and the "
                    "candidates differ in their integers or arguments. If it was a tail call, "
                    "compile the caller with -fno-optimize-sibling-calls",
                    symbol_name(&provider->symbol).text);
        fatal_end(&line);
    }
    if (atomic_exchange(&has_warned, true))
        return;
    text_append(
        &line,
        provider->doubt == DOUBT_LIKELY
            ? "luge: warning: libraries with integers of two widths use %s, and one reaches it "
              "through a pointer, so its own width is assumed. If the pointer leads to another "
              "library's tail call, compile that with -fno-optimize-sibling-calls"
            : "luge: warning: no library of the program's tells how wide the integers of %s are, "
              "so 32 bits are assumed. Link that library with --no-as-needed, or name it in "
              "LUGE_LAPACK",
        symbol_name(&provider->symbol).text);
    text_write_line(&line, STDERR_FILENO);
}

static void do_nothing(void)
{
}

struct provider provider_of_caller(const struct symbol *symbol, const void *call_site)
{
    if (probe_catch(symbol))
        return (struct provider){do_nothing, WIDTH_32, WIDTH_32, .symbol = *symbol};
    const struct provider provider = look_up(&(struct provider_request){
        symbol, call_site, context_settings(NULL)->lapack, .is_callers = true});
    if (provider.doubt != DOUBT_NONE && (provider.function || symbol_is_optional(symbol)))
        voice_doubt(&provider);
    return provider;
}
