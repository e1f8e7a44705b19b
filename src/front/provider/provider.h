/* The routine that a call would have reached without luge. */
#ifndef LUGE_FRONT_PROVIDER_PROVIDER_H
#define LUGE_FRONT_PROVIDER_PROVIDER_H
#include "front/provider/symbol.h"
#include "model/offload.h"

/* Why the width of the caller's integers is not known. */
enum doubt {
    DOUBT_NONE,
    DOUBT_UNTOLD, /* nothing tells it, and 32 bits are assumed */
    DOUBT_LIKELY, /* the likely caller's is assumed, but another library's differs */
    DOUBT_MIXED   /* the caller is hidden, and those that it may be differ */
};

struct provider {
    void *function; /* null if no library has the routine */
    enum integer_width width;
    enum integer_width caller_width; /* differs only if another spelling has to stand in */
    const char *path, *found_by;     /* for the log; never freed */
    int (*get_nancheck)(void);       /* the switch of a LAPACKE that has one */
    struct symbol symbol;            /* that was asked for */
    struct tiny_limits tiny;         /* of calls that go straight to it */
    enum doubt doubt;
    bool returns_double;      /* as a function does in single precision too, if f2c has made it */
    bool is_foreign;          /* the function has a bare name, and is no LAPACK's */
    bool is_called_by_lapack; /* or by a LAPACKE or a wrapper */
    bool is_kept;             /* all that the answer depends on stays loaded */
    bool may_change;          /* when another library is loaded */
};

static inline bool provider_takes_as_given(const struct provider *provider)
{
    return provider->function && provider->width == provider->caller_width;
}

struct provider_request {
    const struct symbol *symbol;
    const void *call_site;      /* an address in the caller's code */
    const char *lapack_setting; /* LUGE_LAPACK */
    bool is_callers;            /* the caller used this name; or else any width will do */
    bool is_linked;             /* only a library of the caller's own, or the setting's, will do */
};

/* Searches the process, then the library that the setting names, then OpenBLAS. */
struct provider provider_search(const struct provider_request *);
#endif
