/* libluge-scalapack.so has only names. They lead into libluge.so through this function. */
#ifndef LUGE_FRONT_SCALAPACK_ENTRY_H
#define LUGE_FRONT_SCALAPACK_ENTRY_H

/* The most that a routine has, and a string's length. Fortran passes the others by address. */
enum { SCALAPACK_WORDS = 14 };

/* The name is the symbol's, such as "pdgetrf_". */
__attribute__((visibility("default"))) void
luge_private_scalapack(const char *name, const void *call_site, void *const word[SCALAPACK_WORDS]);
#endif
