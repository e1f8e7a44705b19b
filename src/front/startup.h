/* The two steps of starting the engine. Both load libraries, and so may have to be left behind. */
#ifndef LUGE_FRONT_STARTUP_H
#define LUGE_FRONT_STARTUP_H
#include "front/engine_abi.h"
#include "os/loading.h"

/* True once engine_load will answer at once. */
bool startup_load_engine(enum urgency);

/* The engine's open_devices(). If the loader is locked, the report has STATUS_LOADER_BUSY. */
void startup_open_devices(const struct engine *, const struct settings *, int gpu,
                          const struct call *next, enum urgency, struct node_report *);

/* Loads the engine, and starts a device on a thread of its own, once, while the program goes on.
 * False if a call has to take them itself: that can stop at a limit, and tell why. */
bool startup_begin_in_background(const struct settings *);

/* Whether calls need no longer earn the start-up, however it has ended. */
bool startup_is_over(void);
void startup_note_over(void);
#endif
