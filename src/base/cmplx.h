/* <complex.h> with CMPLX, which some versions of glibc keep from clang. */
#ifndef LUGE_BASE_CMPLX_H
#define LUGE_BASE_CMPLX_H
#include <complex.h>

#ifndef CMPLX
#define CMPLX(re, im) __builtin_complex((double)(re), (double)(im))
#endif
#endif
