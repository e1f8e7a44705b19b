/* Another thread is inside a dl_iterate_phdr callback, and waits there for the caller. */
#include "testing/interpose/hosts/scenario.h"

#include "os/loader.h"
#include "testing/support/library.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <stdatomic.h>
#include <unistd.h>

#define LOCKED "*reason=loader-busy*lock of the dynamic loader*"

static _Atomic enum { FREE, ASKED, HELD } list;

static int wait_in_callback(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)object;
    (void)size;
    (void)unused;
    for (list = HELD; list == HELD;)
        usleep(1000);
    return 1;
}

static void *hold_when_asked(void *unused)
{
    while (list != ASKED)
        usleep(1000);
    dl_iterate_phdr(wait_in_callback, unused);
    return NULL;
}

static void lock_list(void)
{
    for (list = ASKED; list != HELD;)
        usleep(1000);
}

/* The results are verified afterwards, as the test itself needs the loader. */
static void call_against_holder(void (*before)(void), enum job_kind kinds)
{
    struct job jobs[JOB_KINDS];
    for (enum job_kind kind = 0; kind < kinds; kind++)
        jobs[kind] = job_create(kind, ENTRY_LAPACK, JOB_ORDER);
    REQUIRE(library_find("luge_version")); /* the harness calls dlopen, once */
    const pthread_t holder = start_thread(hold_when_asked, NULL);
    before();
    for (enum job_kind kind = 0; kind < kinds; kind++)
        job_call(&jobs[kind]);
    REQUIRE(list == HELD);
    list = FREE;
    pthread_join(holder, NULL);
    for (enum job_kind kind = 0; kind < kinds; kind++)
        REQUIRE(job_is_right(&jobs[kind]));
}

static void call_first_and_later(void)
{
    call_against_holder(lock_list, JOB_KINDS);
    work();
    call_against_holder(lock_list, JOB_KINDS);
}

static void load_like_cuda(void)
{
    lock_list();
    REQUIRE(dlopen(LIBRESOLV_SO, RTLD_NOW));
}

static void lock_list_during_start(void)
{
    during_start(load_like_cuda);
}

static void lose_race(void)
{
    call_against_holder(lock_list_during_start, 1);
    work();
}

#ifndef __SANITIZE_THREAD__
/* As threadpoolctl does. By then a plain dlopen on the other thread would hold the lock. */
static int open_in_callback(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)object;
    (void)size;
    (void)unused;
    list = HELD;
    usleep(200000);
    return dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD) != NULL;
}

static void *walk_and_open(void *unused)
{
    REQUIRE(dl_iterate_phdr(open_in_callback, unused));
    return NULL;
}

static void load_beside_walker(void)
{
    const pthread_t walker = start_thread(walk_and_open, NULL);
    while (list != HELD)
        usleep(1000);
    REQUIRE(loader_open(LIBRESOLV_SO, RTLD_NOW));
    pthread_join(walker, NULL);
}
#endif

const struct scenario loader_scenarios[] = {
    {"callback", "first calls use the CPU, and once the engine runs they are offloaded",
     call_first_and_later, 2 * JOB_KINDS, JOB_KINDS, .each_other = LOCKED},
    {"late_callback", "a call leaves a start that gets stuck, and the next is offloaded", lose_race,
     JOB_KINDS, 1, .each_other = LOCKED},
#ifndef __SANITIZE_THREAD__
    {"walker", "loading waits for a callback that opens a library", load_beside_walker,
     .offloaded = 0},
#endif
    {0},
};
