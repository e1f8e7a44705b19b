/* Loading libraries from inside a call, while another of the program's threads may hold one of the
 * loader's locks and wait for that call. */
#ifndef LUGE_OS_LOADING_H
#define LUGE_OS_LOADING_H
#include <stdbool.h>
#include <stddef.h>

#define LOADING_IS_BLOCKED "another thread holds a lock of the dynamic loader"

enum urgency {
    URGENCY_LOW, /* the call can do without */
    URGENCY_HIGH /* it fails otherwise, and so waits longer */
};

/* Waits until dlsym, dladdr, and dlopen of a loaded library can be called. False if it gives up. */
bool loading_await(enum urgency);

/* Runs a job that may load libraries, on `size` bytes of context or a copy of them. False if the
 * loader stays locked. The job may then still run later, and the context is unchanged. */
bool loading_run(enum urgency, void (*job)(void *context), void *context, size_t size);
#endif
