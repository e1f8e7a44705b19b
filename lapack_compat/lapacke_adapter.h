/* Turns a call to LAPACKE into one to the Fortran name: column-major copies and a workspace. */
#ifndef LUGE_LAPACK_COMPAT_LAPACKE_ADAPTER_H
#define LUGE_LAPACK_COMPAT_LAPACKE_ADAPTER_H
#include "front/provider/forward.h"
#include "lapack_compat/lapacke_call.h"

/* LAPACKE's own codes. */
enum { LAPACKE_NO_WORKSPACE = -1010, LAPACKE_NO_ROOM_TO_TRANSPOSE = -1011 };

/* Returns LAPACKE's result, and logs the call. After the two errors above, nothing has been changed
 * or logged. The layout must be good. `fortran` takes the call if the devices do not. */
int64_t lapacke_adapt(const struct lapacke_call *, const struct provider *fortran,
                      const struct settings *, struct caller_state *);
#endif
