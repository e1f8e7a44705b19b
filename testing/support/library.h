/* The built libluge.so with libluge-blas.so, loaded at first use and kept out of the global scope.
 * Were it linked, the reference's dgetrf_ would be luge's, and luge would be compared with itself.
 */
#ifndef LUGE_TESTING_SUPPORT_LIBRARY_H
#define LUGE_TESTING_SUPPORT_LIBRARY_H

/* Null if the library does not export it. */
void *library_find(const char *name);

/* The symbol that `pattern` names once `letter` replaces its '?'. Ends the test if it is absent. */
void *library_symbol(const char *pattern, char letter);

/* A function of luge.h, with its type. */
#define LIBRARY_FUNCTION(name) ((__typeof__(&(name)))library_symbol(#name, 0))
#endif
