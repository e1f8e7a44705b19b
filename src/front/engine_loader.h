/* Loads libluge-engine.so from beside libluge.so.
 * A program that uses this links src/libfront.la and also libluge.la. */
#ifndef LUGE_FRONT_ENGINE_LOADER_H
#define LUGE_FRONT_ENGINE_LOADER_H
#include "base/text.h"
#include "front/engine_abi.h"

/* The absolute path of the libluge.so that this code is part of, or was installed with. It is to be
 * freed, and null if the file is gone. */
char *library_path(void);

/* The same for a file beside it, which may be missing. */
#define BLAS_FILE "libluge-blas.so.0"
#define SCALAPACK_FILE "libluge-scalapack.so.0"
#define TIMER_FILE "libluge-timer.so.0"
char *library_sibling(const char *name);

/* Tries once per process. On failure, returns null and points `problem` at a static text. */
const struct engine *engine_load(const char **problem);

/* True in a forked child of a process that loaded the engine, where it must not be called. */
bool engine_is_inherited(void);

/* Whether the engine can be handed to the dynamic linker. If not, it appends the reason. What
 * dlopen can report by itself is left to dlopen. */
bool engine_is_safe_to_load(const char *path, struct text *problem);
#endif
