#ifndef LUGE_TESTING_UNIT_GREEN_GREEN_H
#define LUGE_TESTING_UNIT_GREEN_GREEN_H
#include "energy/cpufreq.h"
#include "energy/throttle.h"
#include "testing/unit/engine/fixture.h"

#include <time.h>

void test_controller(void);
void test_frequency(void);
void test_joules(void);
void test_pace(void);
void test_waits(void);
void test_calls(struct fixture *);
void test_exit(struct fixture *);

/* A scratch folder that stands in for sysfs. Paths are relative to it. */
extern char tree_root[];
void tree_open(void);
void tree_close(void);

/* Makes the folders on the way. */
void tree_write(const char *path, const char *text);
void tree_remove(const char *path);

/* CPUs 0 and 1 share a clock. CPUs 2 and 3 have one each, and CPU 2 a limit of its own. */
void tree_make_cpus(void);
enum { TREE_CPUS = 4, USUAL_KHZ = 3000000, CAPPED_KHZ = 2000000, LEAST_KHZ = 600000 };

/* The CPUs whose bits are set. */
struct cores tree_cores(unsigned bits);
int64_t tree_limit(int cpu);
bool tree_has_original_limits(void);

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
struct cpufreq *__real_cpufreq_claim(const char *root, const struct cores *, struct text *why);
struct cpufreq *__wrap_cpufreq_claim(const char *root, const struct cores *, struct text *why);
bool __real_cpufreq_limit(struct cpufreq *, double share);
bool __wrap_cpufreq_limit(struct cpufreq *, double share);
void __real_governor_observe(struct governor *, struct step_times);
void __wrap_governor_observe(struct governor *, struct step_times);
void __real_pool_run(struct engine_pool *, int members, team_function *, void *context);
void __wrap_pool_run(struct engine_pool *, int members, team_function *, void *context);
int __real_clock_gettime(clockid_t, struct timespec *);
int __wrap_clock_gettime(clockid_t, struct timespec *);
void __real_thread_doze(double since);
void __wrap_thread_doze(double since);
unsigned long __real_getauxval(unsigned long type);
unsigned long __wrap_getauxval(unsigned long type);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif
