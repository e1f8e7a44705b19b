#include "front/provider/provider.h"

#include "front/provider/candidate.h"
#include "front/provider/fallback.h"
#include "front/provider/probe.h"
#include "os/objects.h"

enum place { PLACE_NEXT, PLACE_CALLER, PLACE_LOADED, PLACE_SETTING, PLACE_LAST_RESORT };
static const char *const place_names[] = {"next", "caller", "loaded", "setting", "last-resort"};

struct search {
    struct provider_request request;
    struct call_origin origin;
};

/* The first definition in that scope which does not hand the call back to luge. */
static struct provider look_in_scope(const void *object, const struct symbol *symbol)
{
    for (int index = 0;; index++) {
        const struct candidate found = candidate_in(object, symbol, index);
        struct provider provider = {found.function, .path = found.path,
                                    .get_nancheck = found.get_nancheck,
                                    .is_foreign = found.is_foreign};
        if (!found.function)
            return provider;
        if (!objects_keep(found.function, &provider.is_kept))
            continue;
        if (found.is_foreign)
            return provider;
        const struct probe probe = probe_function(found.function, symbol, provider.is_kept);
        provider.width = symbol_width(symbol) != WIDTH_UNKNOWN ? symbol_width(symbol) : probe.width;
        if (provider.width == WIDTH_UNKNOWN && found.scal && !symbol_is_cblas(symbol))
            provider.width = probe_scal(found.scal, &scalars[symbol->precision]);
        provider.returns_double = probe.returns_double;
        if (!probe.comes_back)
            return provider;
    }
}

static struct provider look_at(const void *object, const struct symbol *symbol)
{
    return object ? look_in_scope(object, symbol) : (struct provider){0};
}

static struct provider look_after_luge(const struct symbol *symbol)
{
    const struct provider provider = look_in_scope(NULL, symbol);
    return provider.function ? provider : look_at(candidate_in_global_scope(symbol), symbol);
}

static bool sets_info(const struct symbol *symbol)
{
    return symbol_signature(symbol)->position[ARGUMENT_ARRAY + OPERAND_INFO];
}

/* BLAS, and a function such as ?lange, only read integers, whose lower halves are right in either
 * width. */
static bool needs_width(const struct symbol *symbol)
{
    return sets_info(&(struct symbol){symbol->routine, .variant = VARIANT_PLAIN});
}

/* Without an INFO, the width is that of the Fortran routine behind the name, or of its library's
 * ?getrf. */
static struct provider with_width(struct provider provider, const struct symbol *symbol)
{
    if (!provider.function || provider.width != WIDTH_UNKNOWN || provider.is_foreign ||
        sets_info(symbol))
        return provider;
    struct symbol fortran = symbol_in_fortran(*symbol);
    if (!needs_width(symbol) && !symbol_is_blas(symbol))
        fortran.routine = ROUTINE_GETRF;
    provider.width = look_at(provider.function, &fortran).width;
    if (provider.width == WIDTH_UNKNOWN && needs_width(symbol))
        provider.width = look_after_luge(&fortran).width;
    return provider;
}

static bool are_alike(const struct provider *a, const struct provider *b)
{
    return a->is_foreign || b->is_foreign ? a->function == b->function : a->width == b->width;
}

/* A tail call hides its caller, which may be any object in that role. Takes the first one's
 * provider unless there is one already, and doubts it if another's differs. */
static void ask_objects(const struct search *search, const struct symbol *symbol, enum role role,
                        struct provider *provider)
{
    const struct symbol *asked = search->request.symbol;
    const bool may_differ = search->request.is_callers &&
                            (symbol_width(asked) == WIDTH_UNKNOWN || symbol_is_bare(asked));
    for (const void *object = NULL;
         (!provider->function || may_differ) &&
         (object = candidate_next_object(object, role == ROLE_USER ? asked : symbol, role));) {
        const struct provider own = with_width(look_at(object, symbol), symbol);
        if (!provider->function)
            *provider = own;
        else if (own.function && !are_alike(provider, &own))
            provider->doubt = search->origin.is_unsure ? DOUBT_LIKELY : DOUBT_MIXED;
    }
}

static struct provider look_in(enum place place, const struct search *search,
                               const struct symbol *symbol)
{
    struct provider provider = {0};
    switch (place) {
    case PLACE_NEXT:
        return with_width(look_after_luge(symbol), symbol);
    case PLACE_CALLER:
        provider = with_width(look_at(search->request.call_site, symbol), symbol);
        if (provider.function && (!search->origin.has_name || search->origin.is_unsure))
            ask_objects(search, symbol, ROLE_USER, &provider);
        return provider;
    case PLACE_LOADED:
        /* Other people's LAPACKs say nothing of a caller that was linked to luge alone. */
        for (enum role role = ROLE_USER; role <= ROLE_DEFINER; role++)
            if (!provider.function && !search->origin.links_luge)
                ask_objects(search, symbol, role, &provider);
        return provider;
    case PLACE_SETTING:
        return with_width(look_at(fallback_named(search->request.lapack_setting), symbol), symbol);
    default:
        provider = with_width(look_at(fallback_last_resort(), symbol), symbol);
        provider.doubt = DOUBT_UNTOLD;
        return provider;
    }
}

/* If nothing has the caller's spelling, the Fortran name stands in, with integers converted. */
static struct provider search_places(enum place first, enum place last, const struct search *search,
                                     struct symbol symbol)
{
    for (;; symbol.spelling = SPELLING_FORTRAN) {
        for (enum place place = first; place <= last; place++) {
            struct provider provider = look_in(place, search, &symbol);
            provider.found_by = place_names[place];
            if (provider.function)
                return provider;
        }
        if (symbol.spelling == SPELLING_FORTRAN || symbol_is_lapackes(&symbol) ||
            symbol_is_cblas(&symbol))
            return (struct provider){.is_kept = true};
    }
}

/* Where no LAPACKE tells the width, it is that of the caller's LAPACK. Without a oneMKL it is 32
 * bits, which such a LAPACK may confirm. */
static void take_width_from_lapack(const struct search *search, struct provider *provider)
{
    const struct symbol *asked = search->request.symbol;
    const struct symbol fortran = {asked->routine, asked->precision, SPELLING_FORTRAN,
                                   VARIANT_PLAIN};
    const struct provider lapack = search_places(PLACE_NEXT, PLACE_SETTING, search, fortran);
    if (symbol_is_lapackes(asked) || (lapack.width == WIDTH_32 && lapack.doubt == DOUBT_NONE))
        provider->width = lapack.width;
    if (symbol_is_lapackes(asked) && provider->doubt == DOUBT_NONE)
        provider->doubt = lapack.doubt;
}

static struct provider find(const struct search *search)
{
    const struct symbol *symbol = search->request.symbol;
    struct provider provider = search_places(PLACE_NEXT, PLACE_SETTING, search, *symbol);
    if (!symbol_is_optional(symbol) && !provider.function)
        return search_places(PLACE_LAST_RESORT, PLACE_LAST_RESORT, search, *symbol);
    if (symbol_is_optional(symbol) && symbol_width(symbol) == WIDTH_UNKNOWN &&
        provider.width == WIDTH_UNKNOWN && !provider.is_foreign)
        take_width_from_lapack(search, &provider);
    return provider;
}

static struct provider find_linked(const struct search *search)
{
    const struct provider provider =
        search_places(PLACE_NEXT, PLACE_CALLER, search, *search->request.symbol);
    return provider.function
               ? provider
               : search_places(PLACE_SETTING, PLACE_SETTING, search, *search->request.symbol);
}

struct provider provider_search(const struct provider_request *request)
{
    struct search search = {*request, {0}};
    if (request->is_callers)
        search.origin = candidate_origin(request->call_site, request->symbol);
    struct provider provider = request->is_linked ? find_linked(&search) : find(&search);
    provider.symbol = *request->symbol;
    provider.is_called_by_lapack = search.origin.is_lapack;

    if (provider.width == WIDTH_UNKNOWN) {
        provider.width = WIDTH_32;
        if (provider.doubt == DOUBT_NONE && !provider.is_foreign && needs_width(request->symbol))
            provider.doubt = DOUBT_UNTOLD;
    }
    provider.caller_width = symbol_width(request->symbol);
    if (provider.caller_width == WIDTH_UNKNOWN)
        provider.caller_width = provider.width;
    else if (provider.doubt == DOUBT_UNTOLD)
        provider.doubt = DOUBT_NONE;

    if (provider.found_by == place_names[PLACE_NEXT])
        return provider; /* whoever calls */
    provider.may_change =
        request->is_callers && (!search.origin.has_name || search.origin.is_unsure ||
                                provider.found_by == place_names[PLACE_LOADED]);
    /* Other code at the same address would inherit the answer. Generated code is in no object. */
    if (provider.is_kept && !provider.may_change &&
        !objects_keep(request->call_site, &provider.is_kept))
        provider.is_kept = true;
    return provider;
}
