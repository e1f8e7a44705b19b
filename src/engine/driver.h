/* The thread that does all of an executor's work on behalf of callers, one request at a time.
 *
 * So a caller's stack size, signal handlers, floating-point traps, CPU binding and CUDA state
 * neither affect the engine nor are touched by it. */
#ifndef LUGE_ENGINE_DRIVER_H
#define LUGE_ENGINE_DRIVER_H
#include "base/status.h"
#include "routine/call.h"
#include "settings/settings.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

struct executor;
typedef void driver_request(struct executor *, void *context);

/* Requests pass by semaphores: a signal handler may call exit() on a thread that is waiting here,
 * which must then hold nothing that the driver or the exit handler needs. */
struct driver {
    pthread_mutex_t turn;    /* held by the caller being served, for its whole call */
    pthread_mutex_t working; /* held by the driver while it uses the executor */
    sem_t requested, served;
    driver_request *request;
    void *context;
    const char *refusal; /* why the request did not run, or null */
    bool has_started;
    atomic_int callers; /* of a side executor: served or waiting */
    atomic_bool has_stopped_call;
    struct executor *older; /* whose driver started before */
};

#define DRIVER_INITIALIZER                                                                         \
    {                                                                                              \
        .turn = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP                                            \
    }

/* Returns when the request has run. Otherwise returns why it could not, with `detail` set. The
 * executor must last as long as the process. */
enum status driver_run_on(struct executor *, driver_request *, void *context,
                          char detail[STATUS_DETAIL_SIZE]);

/* The same on the engine's main executor, which has all the cores. */
enum status driver_run(driver_request *, void *context, char detail[STATUS_DETAIL_SIZE]);

/* CUDA takes itself down in exit handlers. This comes before them, and keeps the drivers away from
 * CUDA from then on. */
void driver_stop_at_exit(void);

/* How many calls like this one the engine runs at once. */
int driver_calls_at_once(const struct call *, const struct settings *);

/* As driver_run; but while another call is under way, on one of so many side executors. */
enum status driver_run_beside(int calls_at_once, driver_request *, void *context,
                              char detail[STATUS_DETAIL_SIZE]);

/* As driver_run, once that executor is open for the settings. Also returns a failure left in its
 * monitor. */
enum status driver_run_when_open(const struct settings *, driver_request *, void *context,
                                 char detail[STATUS_DETAIL_SIZE]);
#endif
