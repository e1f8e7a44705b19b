/* Keeps the program's start and exit() apart from the use of the engine.
 *
 * While CUDA and cuBLAS start they register exit handlers, which would run before any of ours and
 * take them down under a thread that is still using them. So luge learns of an exit before any
 * handler runs: from the exported exit(), as main returns, or else from a handler of its own, which
 * the exported __cxa_atexit() puts in front of each that is registered while the engine works. */
#ifndef LUGE_OS_EXIT_WATCH_H
#define LUGE_OS_EXIT_WATCH_H
#include <stdbool.h>

#define EXIT_WATCH_IS_EXITING "the process is exiting"

/* Around every use of the engine. False, with nothing to leave, once the process is exiting. */
bool exit_watch_enter(void);
void exit_watch_leave(void);

/* The devices are open, so a call that is still inside can be stopped. */
void exit_watch_note_start(void);

/* An exit calls this before any handler runs, once calls have had a moment to end. */
void exit_watch_stop_by(void (*stop_calls)(void));

/* Whether the process is exiting, and not on this thread. */
bool exit_watch_is_another_threads(void);

/* True on the main thread until it enters main: CUDA's behaviour is undefined in constructors. */
bool is_before_main(void);
#endif
