/* The thread that does all the engine's work on behalf of callers, one request at a time.
 *
 * So a caller's stack size, signal handlers, floating-point traps, CPU binding and CUDA state
 * neither affect the engine nor are touched by it. */
#ifndef LUGE_ENGINE_DRIVER_H
#define LUGE_ENGINE_DRIVER_H
#include "engine/node.h"

typedef void driver_request(struct node *, void *context);

/* Returns when the request has run. Otherwise returns why it could not, with `detail` set. */
enum status driver_run(driver_request *, void *context, char detail[STATUS_DETAIL_SIZE]);

/* The same, once the node is open for the settings. Also returns a failure left in its monitor. */
enum status driver_run_on_open_node(const struct settings *, driver_request *, void *context,
                                    char detail[STATUS_DETAIL_SIZE]);
#endif
