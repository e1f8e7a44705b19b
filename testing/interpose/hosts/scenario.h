/* A scenario is a small program with luge preloaded. It passes if it ends with status 0, and leaves
 * the expected log. */
#ifndef LUGE_TESTING_INTERPOSE_HOSTS_SCENARIO_H
#define LUGE_TESTING_INTERPOSE_HOSTS_SCENARIO_H
#include "testing/interpose/hosts/job.h"

#include <pthread.h>
#include <sys/types.h>

#define EXPORTED __attribute__((visibility("default")))

enum { ANY_NUMBER = -1, STATUS_SKIPPED = 77 };

struct scenario {
    const char *name, *promise;
    void (*run)(void);
    int offloaded;          /* lines with route=device */
    int others;             /* the remaining lines about calls */
    const char *each_other; /* a pattern for each of those */
    char *environment[3];   /* beyond that of run_on_backends, without LUGE_STRICT */
    const char *preload;    /* a library that starts before luge */
    bool runs_before_main, has_one_cpu, needs_host;
};

/* Each list ends with a null name. */
extern const struct scenario caller_scenarios[], core_scenarios[], exit_scenarios[],
    fork_scenarios[], loader_scenarios[], sharing_scenarios[];

/* Ends the scenario in failure unless it holds. */
#define REQUIRE(condition) require(condition, #condition, __FILE__, __LINE__)
void require(bool holds, const char *condition, const char *file, int line);

_Noreturn void skip_scenario(const char *why);

/* One call of each kind, by LAPACK's names. */
void work(void);

pthread_t start_thread(void *(*body)(void *), void *argument);
void require_exit_status(pid_t child, int expected);
void bind_to_one_cpu(void);
bool is_on_gpu(void);

/* Starts the job on a new thread, and returns once the engine is in the middle of it. There the
 * engine stays until release_engine. */
pthread_t start_held_job(struct job *job);
void release_engine(void);

/* The engine's thread calls this once, while it next starts: where CUDA would load its libraries.
 */
void during_start(void (*action)(void));

/* Returns when the engine, left idle, has next done its housekeeping. */
void await_idle_engine(void);
#endif
