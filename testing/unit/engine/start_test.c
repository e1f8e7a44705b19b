/* What goes on while a device starts, which takes a GPU a tenth of a second. */
#include "os/clock.h"
#include "testing/support/tap.h"
#include "testing/unit/engine/fixture.h"

#include <sched.h>
#include <sys/mman.h>

enum { ORDER = 1000, PATIENCE_SECONDS = 20 };

static const struct undo *undo;
static int cores_at_start;

static int own_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : -1;
}

static bool start_slowly(struct backend_handle *handle, int device, struct monitor *refusal)
{
    (void)handle, (void)device, (void)refusal;
    cores_at_start = own_cores();
    const double deadline = clock_seconds() + PATIENCE_SECONDS;
    while (undo->bytes_saved < (int64_t)sizeof(double) * ORDER * ORDER &&
           clock_seconds() < deadline)
        sched_yield();
    return true;
}

static void suite(struct fixture *fixture)
{
    const int cores = own_cores();
    struct executor *executor = &fixture->executor;
    fixture->settings.threads = 2;
    fixture_use_devices(fixture, 1);
    fixture_open(fixture);
    const int cores_when_bound = own_cores();

    static struct handle_ops ops;
    ops = *executor->handle->ops;
    ops.start = start_slowly;
    executor->handle->ops = &ops;
    executor->device[0].compute = NULL;
    undo = &executor->undo;

    /* The caller may have left by then, and its array with it. */
    const size_t bytes = sizeof(double) * ORDER * ORDER;
    char *unreadable = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    const struct region arrays[UNDO_ARRAYS] = {
        {.view = view_of(&scalars[PRECISION_D], unreadable, ORDER, ORDER, ORDER)}};
    executor->expected = arrays;
    const bool has_started = executor_start_own(executor);

    tap_check(has_started && undo->bytes_saved == (int64_t)bytes && !undo->is_open,
              "while a device starts, the undo copy gets its pages without a look at the array");
    tap_check(cores_at_start == cores && own_cores() == cores_when_bound,
              "a device starts on all %d cores, for the threads that it makes", cores);
    munmap(unreadable, bytes);
}

int main(void)
{
    run_on_host_fixture("starting a device", suite);
    return tap_finish();
}
