#include "cpu/crew.h"

#include "base/clock.h"
#include "base/settings.h"
#include "cpu/thread.h"

#include <linux/futex.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* What one more thread costs the caller if it is spinning, asleep, or not there. */
static const double OFFER_SECONDS = 0.1e-6, WAKE_SECONDS = 8e-6, START_SECONDS = 35e-6;
const double crew_least_seconds = 5e-6;

static const double SPIN_SECONDS = 1e-3;
static const struct timespec IDLE_TIME = {2, 0}, POLL_TIME = {0, 50000};

/* The caller makes an offer and may take it back. Every other step is the hand's own. There is no
 * lock, which a hand could hold while it has no core. */
enum state { ABSENT, SPINNING, ASLEEP, OFFERED, WORKING };

struct hand {
    _Alignas(CACHE_LINE) atomic_int state;
    bool is_done; /* with its part; it may lack the memory */
    unsigned cores_version;
    struct crew_job job;
};

/* All but the hands belongs to the caller that has reserved the crew. */
static struct {
    atomic_bool is_reserved;
    double last_job_end;
    double work_seconds; /* of all jobs since the crew was last idle */

    struct cores cores;
    unsigned cores_version; /* 0 while they are unknown */
    double cores_read_at;
    pthread_t cores_reader;

    struct hand hand[MAX_THREADS]; /* by part, so the first is unused */
} crew;

static bool changes(struct hand *hand, int from, enum state to)
{
    return atomic_compare_exchange_strong(&hand->state, &from, to);
}

/* Not a cancellation point. A hand blocks signals, so only an offer ends its sleep early. */
static void sleep_while(struct hand *hand, enum state state, const struct timespec *longest)
{
    syscall(SYS_futex, &hand->state, FUTEX_WAIT_PRIVATE, state, longest, NULL, 0);
}

/* False if there has been no offer for too long. The hand's place is then free for a new thread. */
static bool take_offer(struct hand *hand)
{
    double since = clock_seconds();
    for (unsigned turns = 0; hand->state != OFFERED || !changes(hand, OFFERED, WORKING);) {
        if (clock_seconds() - since < SPIN_SECONDS) {
            thread_spin(&turns);
        } else if (changes(hand, SPINNING, ASLEEP)) {
            sleep_while(hand, ASLEEP, &IDLE_TIME);
            if (changes(hand, ASLEEP, ABSENT))
                return false;
            since = clock_seconds();
        }
    }
    return true;
}

/* Mapped, since malloc would give each thread a lasting arena. */
struct scratch {
    void *data;
    size_t bytes;
};

static void scratch_free(struct scratch *scratch)
{
    if (scratch->bytes > 0)
        munmap(scratch->data, scratch->bytes);
    scratch->bytes = 0;
}

static bool scratch_grow(struct scratch *scratch, size_t bytes)
{
    if (bytes <= scratch->bytes)
        return true;
    scratch_free(scratch);
    scratch->data = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    scratch->bytes = scratch->data == MAP_FAILED ? 0 : bytes;
    return scratch->bytes > 0;
}

static void *serve(void *argument)
{
    struct hand *hand = argument;
    pthread_setname_np(pthread_self(), "luge-batch");
    struct scratch scratch = {0};
    unsigned cores_version = 0;
    while (take_offer(hand)) {
        if (cores_version != hand->cores_version)
            sched_setaffinity(0, sizeof crew.cores.mask, crew.cores.mask);
        cores_version = hand->cores_version;
        if (scratch_grow(&scratch, hand->job.scratch_bytes)) {
            hand->job.do_part(hand->job.context, (int)(hand - crew.hand), scratch.data);
            hand->is_done = true;
        }
        hand->state = SPINNING;
    }
    scratch_free(&scratch);
    return NULL;
}

/* The cores may be out of this process's bounds. */
static bool start(struct hand *hand)
{
    pthread_t thread;
    if (!(crew.cores.is_bound && thread_start_on(&crew.cores, &thread, serve, hand)) &&
        !thread_start(&thread, serve, hand))
        return false;
    pthread_detach(thread);
    return true;
}

static bool offer(struct hand *hand, const struct crew_job *job)
{
    hand->job = *job;
    hand->cores_version = crew.cores_version;
    hand->is_done = false;
    const int before = atomic_exchange(&hand->state, OFFERED);
    if (before == ASLEEP)
        syscall(SYS_futex, &hand->state, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
    if (before != ABSENT || start(hand))
        return true;
    hand->state = ABSENT;
    crew.work_seconds = 0; /* the next try has to be earned */
    return false;
}

static void wait_for(struct hand *hand)
{
    if (hand->state != WORKING)
        return;
    const double since = clock_seconds();
    for (unsigned turns = 0; hand->state == WORKING;) {
        if (clock_seconds() - since < SPIN_SECONDS)
            thread_spin(&turns);
        else
            sleep_while(hand, WORKING, &POLL_TIME);
    }
}

/* The hands go where a thread that this caller started now would. */
static void follow_cores(double now)
{
    if (now - crew.cores_read_at < SPIN_SECONDS && pthread_equal(crew.cores_reader, pthread_self()))
        return;
    crew.cores_read_at = now;
    crew.cores_reader = pthread_self();
    struct cores cores;
    if (!cores_of_program(&cores))
        return;
    crew.cores_version += !CPU_EQUAL_S(sizeof cores.mask, cores.mask, crew.cores.mask);
    crew.cores = cores;
}

/* A child that forks without this is slow but right: it finds the crew reserved, or it takes back
 * every offer. */
static void forget_parents_crew(void)
{
    memset(&crew, 0, sizeof crew);
}

static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, forget_parents_crew);
}

/* One more thread saves seconds / threads - seconds / (threads + 1). */
static int threads_worth(double seconds, double cost, int most)
{
    int threads = 1;
    while (threads < most && threads < MAX_THREADS && seconds > cost * threads * (threads + 1))
        threads++;
    return threads;
}

int crew_reserve(double seconds, int most)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    if (crew.is_reserved || atomic_exchange(&crew.is_reserved, true))
        return 0;
    const double now = clock_seconds(), pause = now - crew.last_job_end;
    crew.work_seconds = seconds + (pause < (double)IDLE_TIME.tv_sec ? crew.work_seconds : 0);
    const int earned = threads_worth(crew.work_seconds, START_SECONDS, most);
    const int parts =
        threads_worth(seconds, pause < SPIN_SECONDS ? OFFER_SECONDS : WAKE_SECONDS, earned);
    if (parts > 1)
        follow_cores(now);
    return parts;
}

int crew_run(const struct crew_job *job, void *scratch)
{
    for (int part = 1; part < job->parts; part++)
        __builtin_prefetch(&crew.hand[part], 1);
    int threads = 1;
    while (threads < job->parts && offer(&crew.hand[threads], job))
        threads++;

    job->do_part(job->context, 0, scratch);
    for (int part = job->parts - 1; part > 0; part--) {
        struct hand *hand = &crew.hand[part];
        if (part >= threads || (hand->state == OFFERED && changes(hand, OFFERED, SPINNING))) {
            job->do_part(job->context, part, scratch);
            hand->is_done = true;
        }
    }
    for (int part = 1; part < threads; part++) {
        wait_for(&crew.hand[part]);
        if (!crew.hand[part].is_done)
            job->do_part(job->context, part, scratch);
    }
    crew.last_job_end = clock_seconds();
    crew.is_reserved = false;
    return threads;
}
