#include "lapack_compat/provider_cache.h"

#include "base/descriptors.h"
#include "base/loader.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct entry {
    struct entry *next;
    const void *call_site;
    struct symbol symbol;
    struct provider provider;
    char lapack_setting[]; /* contexts may differ in it */
};

/* Chains only ever grow, and without a lock, which a fork could leave held. */
enum { CHAIN_COUNT = 256 };
static struct entry *_Atomic chains[CHAIN_COUNT];

static struct entry *_Atomic *chain_for(const void *call_site)
{
    const uintptr_t address = (uintptr_t)call_site;
    return &chains[(address ^ (address >> 8)) % CHAIN_COUNT];
}

static bool are_same_symbol(const struct symbol *a, const struct symbol *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

/* Both are nearly always empty, and then not worth a call. */
static bool are_same_setting(const char *a, const char *b)
{
    return a[0] == b[0] && (a[0] == '\0' || strcmp(a, b) == 0);
}

const struct provider *provider_cached(const struct symbol *symbol, const void *call_site,
                                       const char *lapack_setting)
{
    for (const struct entry *entry = *chain_for(call_site); entry; entry = entry->next)
        if (entry->call_site == call_site && are_same_symbol(&entry->symbol, symbol) &&
            are_same_setting(entry->lapack_setting, lapack_setting))
            return &entry->provider;
    return NULL;
}

struct provider provider_for(const struct symbol *symbol, const void *call_site,
                             const char *lapack_setting)
{
    const struct provider *cached = provider_cached(symbol, call_site, lapack_setting);
    if (cached)
        return *cached;
    RESERVE_STANDARD_DESCRIPTORS();
    loader_enter();
    const struct provider provider = provider_search(*symbol, call_site, lapack_setting);
    loader_leave();
    const size_t setting_size = strlen(lapack_setting) + 1;
    /* That there is no oneMKL or LAPACKE is an answer too. */
    const bool is_final = provider.function || symbol_is_optional(symbol);
    struct entry *entry = is_final ? malloc(sizeof *entry + setting_size) : NULL;
    if (entry) {
        struct entry *_Atomic *chain = chain_for(call_site);
        *entry = (struct entry){*chain, call_site, *symbol, provider};
        memcpy(entry->lapack_setting, lapack_setting, setting_size);
        while (!atomic_compare_exchange_weak(chain, &entry->next, entry))
            continue;
    }
    return provider;
}
