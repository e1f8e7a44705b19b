/* Providers by symbol and call site, since two plug-ins of one program may have a LAPACK each. */
#ifndef LUGE_FRONT_PROVIDER_PROVIDER_CACHE_H
#define LUGE_FRONT_PROVIDER_PROVIDER_CACHE_H
#include "front/provider/probe.h"
#include "front/provider/provider.h"
#include "os/loader.h"

#include <stdatomic.h>

/* For a call that came by this name, whose symbol is static. If the width of its integers is in
 * doubt, it says so once or ends the program. */
struct provider provider_of_caller(const struct symbol *, const void *call_site);

/* For a call that luge makes itself, on behalf of the code at `call_site`. */
struct provider provider_for(const struct symbol *, const void *call_site,
                             const char *lapack_setting);

/* The same among the caller's own libraries and the setting's. It is not remembered. */
struct provider provider_linked(const struct symbol *, const void *call_site,
                                const char *lapack_setting);

struct provider_entry {
    struct provider_entry *next;
    const void *call_site;
    loader_counter *counter; /* the answer holds while this equals `count` */
    atomic_ullong count;
    const struct symbol *export; /* that the caller called; null if the call is luge's own */
    struct provider provider;
    char lapack_setting[]; /* contexts may differ in it */
};

/* Chains only ever grow, and without a lock, which a fork could leave held. */
enum { PROVIDER_CHAINS = 256 };
extern __attribute__((
    visibility("hidden"))) struct provider_entry *_Atomic provider_chains[PROVIDER_CHAINS];

static inline size_t provider_chain_of(const void *call_site)
{
    const uintptr_t address = (uintptr_t)call_site;
    return (address ^ (address >> 8)) % PROVIDER_CHAINS;
}

static inline bool provider_is_current(const struct provider_entry *entry)
{
    return entry && *entry->counter == entry->count;
}

static inline const struct provider *provider_in(struct provider_entry *_Atomic *chains,
                                                 const struct symbol *symbol, const void *call_site)
{
    const struct provider_entry *entry = chains[provider_chain_of(call_site)];
    while (entry && !(entry->call_site == call_site && entry->export == symbol))
        entry = entry->next;
    return provider_is_current(entry) ? &entry->provider : NULL;
}

/* provider_of_caller in a few nanoseconds and without a lock; or null if it would take more. */
static inline const struct provider *provider_cached(const struct symbol *symbol,
                                                     const void *call_site)
{
    return probes_running ? NULL : provider_in(provider_chains, symbol, call_site);
}
#endif
