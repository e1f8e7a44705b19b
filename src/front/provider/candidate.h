/* What the loaded objects' tables say of one of luge's names. Nothing is called or kept loaded, and
 * an object is known by any address in it. */
#ifndef LUGE_FRONT_PROVIDER_CANDIDATE_H
#define LUGE_FRONT_PROVIDER_CANDIDATE_H
#include "front/provider/symbol.h"

struct candidate {
    void *function;  /* null if there is no more */
    bool is_foreign; /* someone's own function under a bare name */
    const char *path;
    int (*get_nancheck)(void);
    void *scal; /* for a BLAS name: the same object's ?scal, if it has one */
};

/* The definitions that may be the program's LAPACK, by `index` in the order of look-up: in an
 * object and its dependencies, or for null in the initial objects after luge. */
struct candidate candidate_in(const void *object, const struct symbol *, int index);

/* An object that was loaded with RTLD_GLOBAL and has the name; or null. */
const void *candidate_in_global_scope(const struct symbol *);

/* The first object after `previous`, or null, that may call the name; or else that defines it. */
enum role { ROLE_USER, ROLE_DEFINER };
const void *candidate_next_object(const void *previous, const struct symbol *, enum role);

/* An object that luge has loaded for itself has no role, nor have its dependencies. */
void candidate_disown(const void *object);

struct call_origin {
    bool has_name;   /* it imports or defines the name, so it needed no tail call to reach luge */
    bool links_luge; /* and luge may be the only LAPACK that it has */
    bool is_lapack;  /* it defines some name of luge's: a LAPACK, a LAPACKE, a wrapper or luge */
    bool is_unsure;  /* it has the name, but called a pointer, which may have led to a tail call */
};
struct call_origin candidate_origin(const void *call_site, const struct symbol *);
#endif
