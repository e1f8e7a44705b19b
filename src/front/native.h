/* Where the routines of luge.h lead, which build-aux/routines.awk defines. */
#ifndef LUGE_FRONT_NATIVE_H
#define LUGE_FRONT_NATIVE_H
#include "front/provider/symbol.h"
#include "luge.h"

int serve_native(const luge_context *, const struct symbol *, const void *call_site,
                 const union value *);
#endif
