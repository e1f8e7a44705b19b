/* An engine of the test's own, on host devices or on GPU 0, and one problem that it can run again
 * and again. */
#ifndef LUGE_TESTING_UNIT_ENGINE_FIXTURE_H
#define LUGE_TESTING_UNIT_ENGINE_FIXTURE_H
#include "engine/run.h"
#include "testing/support/placement.h"
#include "testing/support/problem.h"

struct problem_spec {
    enum routine routine;
    enum precision precision;
    int64_t m, n, nrhs;
    enum trans trans;
    enum norm norm;
    struct options options;
    int64_t zero_column; /* of one matrix, counting from 1; 0 for none */
    int64_t count;       /* of a batch. About one member in five is singular or has a bad pivot. */
    uint64_t seed;
    struct placement placement; /* unless it says, one matrix is padded and a batch is packed */
    enum family family;
    bool b_is_identity, has_c;
    bool one_at_a_time; /* if the order is above a warp's, and the program has batch_flags */
};

struct fixture {
    const char *name; /* "host" or "gpu", as in TEST_BACKEND */
    bool is_gpu;
    uint64_t random; /* starts at TEST_SEED */
    struct settings settings;
    struct node node;
    struct executor executor; /* closed at first */

    struct problem_spec spec;
    struct problem problem;
    struct placed placed;
    struct call call;
    struct outcome outcome;
    struct arrays result, kept;
    bool is_fetched, is_intact;
};

/* Calls `suite` once for each back end that TEST_BACKEND allows, in a process of its own that
 * ends if it hangs. */
void run_on_fixtures(const char *name, void (*suite)(struct fixture *));

/* The same for a suite that has no GPU half. */
void run_on_host_fixture(const char *name, void (*suite)(struct fixture *));

/* Sets the settings' list: that many host devices, or logical ones on GPU 0. */
void fixture_use_devices(struct fixture *, int count);

/* Opens the executor for the settings, or ends the test. */
void fixture_open(struct fixture *);

/* Opens the executor, and makes all its host devices logical ones of that GPU. */
void fixture_share_gpu(struct fixture *, int gpu);

/* In [low, high]. */
int64_t fixture_draw(struct fixture *, int64_t low, int64_t high);
#define FIXTURE_PICK(fixture, array) ((array)[fixture_draw(fixture, 0, COUNT_OF(array) - 1)])

/* Replaces the problem, and resets it. Arrays on a device are on GPU 0. */
void fixture_load(struct fixture *, struct problem_spec);
void fixture_unload(struct fixture *);

/* Places the input as the spec now says, and makes `call`, which a test may then run itself. */
void fixture_reset(struct fixture *);

/* Resets it, and runs it as the engine would. If an array of one matrix is on a device, all the
 * devices become logical ones of that GPU. */
void fixture_run(struct fixture *);

/* The same under a new schedule, on host devices whose count-th operation or allocation fails. */
void fixture_run_failing_at(struct fixture *, int64_t count);

/* The finished members are right, and nothing else has changed but for what is committed on a
 * device. One matrix is finished if its call succeeded. */
bool fixture_is_truthful(struct fixture *);

/* That, with all members finished. */
bool fixture_is_solved(struct fixture *);

/* No array has changed, whatever the outcome says. */
bool fixture_is_untouched(struct fixture *);

/* Remembers the result, and compares that of a later success with it bit for bit. */
void fixture_keep(struct fixture *);
bool fixture_is_as_kept(struct fixture *);

/* Caps the memory at that share of the way from the least that the devices and the block allow to
 * what would keep one matrix in core; or so that a batch's chunk has that many members. */
void fixture_cap_memory(struct fixture *, double share);
void fixture_cap_chunks(struct fixture *, int64_t members, int slots);

/* As TAP notes. */
void fixture_describe(const struct fixture *);

/* Closes the devices, and counts the heap blocks of a program that has leaks.c and leak_flags.
 * Host devices take their memory, pinned or not, from the heap too. */
int64_t blocks_held_at_rest(struct fixture *);
#endif
