/* Finds a quick candidate among many by timing few, on a machine whose timings drift and scatter.
 */
#ifndef LUGE_TOOLS_MEASURE_SEARCH_H
#define LUGE_TOOLS_MEASURE_SEARCH_H
#include <stdbool.h>

enum { MAX_AXES = 6, MAX_CANDIDATES = 1024, INCUMBENT = -1, MAX_ALTERNATING = 5, MAX_ROUNDS = 15 };

/* A candidate's parameters, from the one that matters most. Only their order counts. */
struct point {
    int on[MAX_AXES];
};

/* The candidates that the resources allow: any part of a grid. */
struct space {
    int axes, count;
    bool is_smooth[MAX_AXES]; /* the time has one valley along it, so a walk can end uphill */
    struct point point[MAX_CANDIDATES];
};

/* Candidates go by their place in the space. The INCUMBENT is what is in force now. */
struct objective {
    void *context;

    /* Infinite if it cannot run. A careful timing may take longer, to scatter less. */
    double (*seconds)(void *context, int candidate, bool is_careful);
    bool (*is_right)(void *context, int candidate);
    double (*now)(void);
};

struct rules {
    struct point start; /* the search begins at the nearest candidate */
    int most_tries;
    bool is_exhaustive;
    bool looks_twice;  /* spare tries go to the next best values on the first axis */
    bool checks_loser; /* the quickest is checked even if it would change nothing */
    int rounds;        /* of the last timing, in turn with the incumbent */
    double margin;     /* the share of the incumbent's time that a winner must save */
    double deadline;   /* by the objective's clock */
};

struct search_result {
    int winner;   /* a right candidate that beat the incumbent, or else the INCUMBENT */
    int quickest; /* whether it won or not, but none found wrong; or else the INCUMBENT */
    int tried, wrong;
    double seconds, incumbent_seconds; /* of the quickest and the incumbent; NaN if unknown */
};

struct search_result search_best(const struct space *, const struct objective *,
                                 const struct rules *);

/* Times the candidates in turn, so that a drift hits all alike, and gives each one's usual time. It
 * stops early rather than pass the deadline, but not before one round. Returns the number of
 * rounds. */
int time_alternately(const struct objective *, const int *candidate, int count, int rounds,
                     double deadline, double *seconds);
#endif
