/* The LAPACKs that luge loads itself, for a program that has none. Each function returns an address
 * in the library, which stays loaded; or null. */
#ifndef LUGE_FRONT_PROVIDER_FALLBACK_H
#define LUGE_FRONT_PROVIDER_FALLBACK_H

/* That of LUGE_LAPACK. */
const void *fallback_named(const char *path);

/* The OpenBLAS that luge was configured with. */
const void *fallback_last_resort(void);
#endif
