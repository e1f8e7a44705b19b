#include "lapack_compat/bare.h"

#include "front/provider/provider_cache.h"
#include "os/caller_state.h"

#include <stdatomic.h>
#include <stdlib.h>

/* bare_enter reads these. The list only ever grows, and without a lock. */
struct bare_route {
    struct bare_route *next;
    const void *call_site;
    void *target;
};

void *bare_resolve(struct bare_name *name, const void *call_site)
{
    struct caller_state caller;
    caller_state_save(&caller);
    const struct provider provider = provider_of_caller(name->symbol, call_site);
    void *target = provider.is_foreign ? provider.function : name->body;
    struct bare_route *route =
        provider.is_kept && !provider.may_change ? malloc(sizeof *route) : NULL;
    if (route) {
        *route = (struct bare_route){name->routes, call_site, target};
        while (!atomic_compare_exchange_weak(&name->routes, &route->next, route))
            continue;
    }
    caller_state_restore(&caller);
    return target;
}
