/* libluge-blas.so has only names. They lead into libluge.so through this table, whose own name
 * changes with the version and the routines, so that the loader refuses a pair that differ. */
#ifndef LUGE_LAPACK_COMPAT_BLAS_H
#define LUGE_LAPACK_COMPAT_BLAS_H
#include "front/provider/provider_cache.h"
#include "lapack_compat/bare.h"

struct blas_entries {
    union value (*serve)(const struct symbol *, const void *call_site, const union value *);
    void *(*bare_resolve)(struct bare_name *, const void *call_site);
    struct provider_entry *_Atomic *provider_chains;
    const atomic_int *probes_running;
    struct stats_shm *const *stats_shm;
    void (*count_tiny)(enum routine, enum precision);
};

extern __attribute__((visibility("default"))) const struct blas_entries BLAS_ENTRIES;

/* The rest is inline, so that the dozen arguments of a tiny call stay where they are. */
#define INLINED __attribute__((always_inline)) static inline

INLINED const struct provider *blas_cached(const struct symbol *symbol, const void *call_site)
{
    return *BLAS_ENTRIES.probes_running
               ? NULL
               : provider_in(BLAS_ENTRIES.provider_chains, symbol, call_site);
}

INLINED void *function_if_tiny(const struct provider *blas, int64_t m, int64_t n, int64_t k)
{
    if (!product_is_tiny(blas->tiny, m, n, k))
        return NULL;
    if (__builtin_expect(*BLAS_ENTRIES.stats_shm && !blas->is_called_by_lapack, 0))
        BLAS_ENTRIES.count_tiny(blas->symbol.routine, blas->symbol.precision);
    return blas->function;
}

/* These return the provider of a tiny call, or null. */
INLINED void *blas_shortcut_fortran(const struct symbol *symbol, const void *call_site,
                                    const void *m, const void *n, const void *k)
{
    const struct provider *blas = blas_cached(symbol, call_site);
    return blas ? function_if_tiny(blas, integer_load(blas->width, m, 0),
                                   integer_load(blas->width, n, 0), integer_load(blas->width, k, 0))
                : NULL;
}

INLINED void *blas_shortcut_cblas(const struct symbol *symbol, const void *call_site, int64_t m,
                                  int64_t n, int64_t k)
{
    const struct provider *blas = blas_cached(symbol, call_site);
    const bool is_wide = blas && blas->width == WIDTH_64;
    return blas ? function_if_tiny(blas, is_wide ? m : (int32_t)m, is_wide ? n : (int32_t)n,
                                   is_wide ? k : (int32_t)k)
                : NULL;
}
#undef INLINED
#endif
