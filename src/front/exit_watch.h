/* Keeps exit() apart from the use of the engine.
 *
 * While CUDA and cuBLAS start they register exit handlers, which would run before any of ours and
 * take them down under a thread that is still using them. So luge learns of an exit before any
 * handler runs: from the exported exit(), or as main returns. */
#ifndef LUGE_FRONT_EXIT_WATCH_H
#define LUGE_FRONT_EXIT_WATCH_H
#include <stdbool.h>

/* Around every use of the engine. False, with nothing to leave, once the process is exiting. */
bool exit_watch_enter(void);
void exit_watch_leave(void);

/* The devices are open, so a call that is still inside can be stopped. */
void exit_watch_note_start(void);
#endif
