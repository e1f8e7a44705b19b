#ifndef LUGE_OS_SIGNALS_H
#define LUGE_OS_SIGNALS_H
#include <signal.h>

/* Blocks every signal but those that an instruction raises. If one of those were blocked, the
 * kernel would kill the program instead of running its handler. Returns the mask before. */
static inline sigset_t signals_block_asynchronous(void)
{
    static const int synchronous[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof synchronous / sizeof *synchronous; i++)
        sigdelset(&blocked, synchronous[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    return before;
}
#endif
