/* Copies to memory that will not be read soon. They bypass the caches, which spares reading the
 * destination first: the cores then move a quarter more. */
#ifndef LUGE_CPU_BLAS_STREAM_COPY_H
#define LUGE_CPU_BLAS_STREAM_COPY_H
#include <stddef.h>

/* `next` is where the following copy will read from, or null. */
void stream_copy(char *to, const char *from, size_t bytes, const char *next);

/* After the last of some copies, and before another thread may rely on them. */
void stream_copy_finish(void);
#endif
