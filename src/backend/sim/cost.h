/* What one operation costs in the simulator: how long it takes alone, and what it takes up. */
#ifndef LUGE_BACKEND_SIM_COST_H
#define LUGE_BACKEND_SIM_COST_H
#include "backend/sim/prediction.h"

enum role { ROLE_COMPUTE, ROLE_PANEL, ROLE_TRANSFER, ROLE_COPIER, ROLE_LANE, ROLE_CPU };

/* An operation's surroundings at the moment when it starts. */
struct situation {
    enum role role;
    int device;
    int source;         /* the device that OP_RECEIVE reads from */
    int64_t gemm_depth; /* of the update that is running on the device, or 0 */
    bool was_idle;      /* its queue */
    double team_delay;  /* until the staging threads have put down their chunks */
};

/* Of one GPU, one link or the host, as a share of all that it can do. */
struct demand {
    enum resource resource;
    int unit;
    double share;
};

enum { MAX_DEMANDS = 6 };

struct cost {
    double delay;   /* before it starts, taking up nothing */
    double seconds; /* at full speed */
    bool is_urgent; /* it is served before those that are not */
    int demands;
    struct demand demand[MAX_DEMANDS];
};

struct cost cost_of(const struct op *, const struct situation *, const struct scenario *);

/* How many times as long the team takes. Fewer cores than were measured are slower; more are not
 * taken to be faster. */
double cpu_shortage(const struct scenario *);

/* How long a staging thread is taken up by one chunk of an OP_UPLOAD or OP_DOWNLOAD. */
double chunk_seconds(const struct op *, const struct rates *);
#endif
