/* The program's ScaLAPACK, and the few Fortran routines of its BLACS that luge uses. So luge needs
 * no MPI of its own. */
#ifndef LUGE_FRONT_SCALAPACK_BLACS_H
#define LUGE_FRONT_SCALAPACK_BLACS_H
#include "base/integer.h"
#include "front/scalapack/entry.h"

enum blacs_routine {
    BLACS_NUMROC,
    BLACS_GRIDINFO,
    BLACS_MAX,
    BLACS_SUM,
    BLACS_SEND,
    BLACS_RECEIVE,
    BLACS_COUNT
};

struct scalapack {
    void *function; /* the routine that was asked for, or null */
    const char *path;
    void *blacs[BLACS_COUNT];
    bool has_blacs; /* all of those */
    enum integer_width width;
};

struct scalapack scalapack_find(const char *name, const void *call_site);
void scalapack_call(const struct scalapack *, void *const word[SCALAPACK_WORDS]);

/* Its ranks count along the rows. */
struct grid {
    const struct scalapack *library;
    int64_t context;
    int rows, cols, ranks, rank; /* `ranks` is 0 if this process is not in it */
};

struct grid grid_of(const struct scalapack *, int64_t context);

/* Each value, which is not negative, becomes the largest that any rank has. All ranks call it. */
void grid_max(const struct grid *, double *values, int64_t count);

/* Likewise their sum, whose last bits may differ from rank to rank. */
void grid_sum(const struct grid *, double *values, int64_t count);

/* The bytes are a multiple of 4. A send does not wait for its receiver: BLACS keeps a copy. */
void grid_send(const struct grid *, int rank, const char *data, int64_t bytes);
void grid_receive(const struct grid *, int rank, char *data, int64_t bytes);
#endif
