/* Solves with a triangle of A. It is on the devices or in the caller's array; B is distributed like
 * A, and goes through the devices in slabs if it must. */
#ifndef LUGE_LINALG_TRIANGULAR_SUBSTITUTE_H
#define LUGE_LINALG_TRIANGULAR_SUBSTITUTE_H
#include "linalg/sweep.h"

struct substitution {
    enum uplo uplo; /* of the workspace's A */
    enum diag diag;
    bool is_transposed;   /* it solves with that triangle's transpose */
    bool b_is_triangular; /* like T, so its zeros stay as they are */
};

/* B := inv(T) B, for a slab that the devices hold. */
void substitute(struct workspace *, struct range slab, struct substitution);

/* Returns once the devices have that slab of B. */
void load_slab(struct matrix *b, struct range slab);

/* They make that slab of the identity instead. */
void make_identity(struct matrix *b, struct range slab);

/* A^H X = B is A^T conj(X) = conj(B), so this comes before and after a solve with A^T. */
void conjugate_slab(struct matrix *b, struct range slab);

/* It leaves the devices. */
void store_slab(struct matrix *b, struct range slab);
#endif
