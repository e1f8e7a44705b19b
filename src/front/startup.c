#include "front/startup.h"

#include "front/engine_loader.h"
#include "os/exit_watch.h"
#include "os/loader.h"

#include <stdatomic.h>

static atomic_bool has_tried_engine;

/* An exit must wait for each job itself, since its caller may have left. */
static void load_engine(void *unused)
{
    (void)unused;
    if (!exit_watch_enter())
        return;
    engine_load(&(const char *){NULL});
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
    meeting->engine->open_devices(&meeting->settings, meeting->gpu, &meeting->report);
    exit_watch_note_start();
    exit_watch_leave();
}

void startup_open_devices(const struct engine *engine, const struct settings *settings, int gpu,
                          enum urgency urgency, struct node_report *report)
{
    struct meeting meeting = {engine, *settings, .gpu = gpu};
    if (loading_run(urgency, open_devices, &meeting, sizeof meeting))
        *report = meeting.report;
    else
        *report = (struct node_report){STATUS_NO_THREADS, .detail = LOADING_IS_BLOCKED};
}
