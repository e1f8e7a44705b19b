/* A machine that does no work, but knows how long it would take. The real algorithms run on it.
 *
 * It writes no results, not even pivots, so whoever reads any must have put them there. */
#ifndef LUGE_BACKEND_SIM_SIMULATOR_H
#define LUGE_BACKEND_SIM_SIMULATOR_H
#include "backend/sim/prediction.h"
#include "device/machine.h"

struct simulator;

/* The first `devices` GPUs of the scenario's server. The host and each of them get `bytes` of
 * addresses with no memory behind them. Null if there are not that many. */
struct simulator *simulator_open(struct monitor *, const struct scenario *, int devices,
                                 int64_t bytes);
void simulator_close(struct simulator *);

const struct machine *simulator_machine(const struct simulator *);

/* Device -1 is the host. */
char *simulator_addresses(const struct simulator *, int device);

/* Where the simulated time starts in the monitor's timeline. */
void simulator_set_origin(struct simulator *, double seconds);

/* Fills in the seconds that the calling thread has taken so far, and how they were spent. */
void simulator_read(struct simulator *, struct prediction *);
#endif
