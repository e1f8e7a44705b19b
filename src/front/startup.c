#include "front/startup.h"

#include "front/device_cache.h"
#include "front/engine_loader.h"
#include "os/exit_watch.h"
#include "os/loader.h"
#include "os/quota.h"
#include "os/thread.h"

#include <stdatomic.h>
#include <unistd.h>

static atomic_bool has_tried_engine, is_over;

/* An exit must wait for each job itself, since its caller may have left. */
static void load_engine(void *unused)
{
    (void)unused;
    if (!exit_watch_enter())
        return;
    const struct engine *engine = engine_load(&(const char *){NULL});
    if (engine)
        exit_watch_stop_by(engine->stop_at_exit);
    has_tried_engine = true;
    exit_watch_leave();
}

bool startup_load_engine(enum urgency urgency)
{
    return has_tried_engine || loading_run(urgency, load_engine, &(char){0}, 1);
}

struct meeting {
    const struct engine *engine;
    struct settings settings;
    int gpu;
    bool has_next;
    struct call next;
    struct node_report report;
};

static void open_devices(void *context)
{
    struct meeting *meeting = context;
    if (!exit_watch_enter()) {
        meeting->report = (struct node_report){STATUS_NO_DEVICE, .detail = EXIT_WATCH_IS_EXITING};
        return;
    }
    /* A fork that began before the engine was loaded would not wait for CUDA, so it goes first. */
    loader_enter();
    loader_leave();
    meeting->engine->open_devices(&meeting->settings, meeting->gpu,
                                  meeting->has_next ? &meeting->next : NULL, &meeting->report);
    if (meeting->gpu != START_NO_DEVICE)
        exit_watch_note_start();
    exit_watch_leave();
}

void startup_open_devices(const struct engine *engine, const struct settings *settings, int gpu,
                          const struct call *next, enum urgency urgency, struct node_report *report)
{
    struct meeting meeting = {engine, *settings, gpu, .has_next = next != NULL};
    if (next)
        meeting.next = *next;
    if (loading_run(urgency, open_devices, &meeting, sizeof meeting))
        *report = meeting.report;
    else
        *report = (struct node_report){STATUS_LOADER_BUSY, .detail = LOADING_IS_BLOCKED};
}

bool startup_is_over(void)
{
    return is_over || engine_is_inherited();
}

void startup_note_over(void)
{
    if (!is_over)
        is_over = true;
}

static struct meeting background;

/* The next call meets any failure again, and reports it. */
static void *start_device(void *unused)
{
    pthread_setname_np(pthread_self(), "luge-start");
    startup_open_devices(background.engine, &background.settings, -1, NULL, URGENCY_LOW,
                         &background.report);
    if (background.report.status == STATUS_OK)
        device_cache_learn(&background.settings.devices, &background.report);
    startup_note_over();
    return unused;
}

/* hwloc and CUDA load libraries and read the environment as they begin. The program must not be
 * changing either meanwhile, so that part is not left to the background. */
static bool survey(const struct settings *settings)
{
    if (!exit_watch_enter())
        return false;
    background = (struct meeting){.settings = *settings, .report.status = STATUS_NO_DEVICE};
    background.engine =
        startup_load_engine(URGENCY_LOW) ? engine_load(&(const char *){NULL}) : NULL;
    if (background.engine)
        startup_open_devices(background.engine, settings, START_NO_DEVICE, NULL, URGENCY_LOW,
                             &background.report);
    exit_watch_leave();
    return background.report.status == STATUS_OK;
}

/* Under a ulimit the engine may take addresses only while the program waits. */
static bool has_room(const struct settings *settings)
{
    struct headroom headroom = {0};
    const bool fits = quota_free_addresses() == INT64_MAX &&
                      headroom_hold(&headroom, true, device_cache_rates(&settings->devices)->cores);
    headroom_give_back(&headroom);
    return fits;
}

bool startup_begin_in_background(const struct settings *settings)
{
    static _Atomic pid_t process; /* a forked child does not have the thread */
    pid_t starter = 0;
    if (!atomic_compare_exchange_strong(&process, &starter, getpid()))
        return starter == getpid();
    pthread_t thread;
    if (settings->strict || is_before_main() || loader_is_held_by_caller() || !has_room(settings) ||
        !survey(settings) || !thread_start(&thread, start_device, NULL)) {
        process = -1;
        return false;
    }
    pthread_detach(thread);
    return true;
}
