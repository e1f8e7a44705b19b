#include "linalg/sweep.h"

static struct step begin_step(const struct sweep *sweep, int64_t index)
{
    struct workspace *work = sweep->work;
    const int64_t k = sweep->backward ? sweep->steps.end - 1 - index : sweep->steps.begin + index;
    const struct range columns = cyclic_columns(&work->a.dist, k);
    return (struct step){
        .k = k,
        .diagonal = range_before(columns, work->order),
        .cols = range_length(columns),
        .origin = cyclic_owner(&work->a.dist, k),
        .streamed = !matrix_holds(&work->a, k),
        .panel = &work->panel[work->panels_made++ % PANEL_BUFFERS],
    };
}

static struct range rows_in_matrix(const struct sweep *sweep, const struct step *step)
{
    return (struct range){sweep->rows == ROWS_DOWN ? step->diagonal.begin : 0,
                          sweep->rows == ROWS_UP ? step->diagonal.end : sweep->work->a.user.rows};
}

/* Devices beyond the slab's last block have no columns, and need no panel. */
static int receivers(const struct sweep *sweep)
{
    return (int)min64(sweep->work->machine->devices, range_length(sweep->slab));
}

/* Starts the block column towards the origin's panel buffer, behind the updates queued so far; or,
 * if the CPU steals from its update, behind that alone. */
static void fetch_panel(const struct sweep *sweep, const struct step *step, bool is_stolen)
{
    struct matrix *a = &sweep->work->a;
    const struct device *origin = &sweep->work->machine->device[step->origin];
    const struct range rows = rows_in_matrix(sweep, step);
    const struct view to = view_rows(step_panel(sweep, step, step->origin), rows.begin, rows.end);
    struct queue *queue =
        step->streamed ? matrix_lane(a, step->origin, LANE_PANELS) : origin->panel;

    panel_await_vacancy(step->panel, step->origin, queue);
    if (step->streamed) {
        matrix_read(a, step->origin, to, rows, step->k);
    } else {
        matrix_await(a, range_of_one(step->k));
        if (is_stolen)
            steal_finish_urgent(&sweep->work->steal, queue);
        else
            queue_after(queue, queue_mark(origin->compute));
        queue_lacpy(queue, UPLO_GENERAL,
                    view_rows(cyclic_block(&a->dist, step->k), rows.begin, rows.end), to);
    }
    step->panel->arrived[step->origin] = queue_mark(queue);
    if (sweep->fetch)
        sweep->fetch(sweep, step);
}

static void spread_panel(const struct sweep *sweep, const struct step *step)
{
    struct workspace *work = sweep->work;
    struct queue *queue = step_panel_queue(sweep, step);
    queue_after(queue, step->panel->arrived[step->origin]);
    if (sweep->prepare)
        sweep->prepare(sweep, step);
    step->panel->arrived[step->origin] = step->panel->applied[step->origin] = queue_mark(queue);

    struct range rows = rows_in_matrix(sweep, step);
    if (sweep->rows == ROWS_SAVED)
        rows.end = work->plan->layout.saved_row + step->cols;
    const struct ring ring = {step->origin, receivers(sweep), sweep->backward};
    panel_broadcast(step->panel, work->machine, &work->relay, ring, rows, step->cols);
}

static void begin_updates(const struct sweep *sweep, const struct step *step)
{
    for (int d = 0; sweep->begin_update && d < receivers(sweep); d++) {
        queue_after(sweep_compute(sweep, d), step->panel->arrived[d]);
        sweep->begin_update(sweep, step, d, sweep->slab);
    }
}

static void apply_panel(const struct sweep *sweep, const struct step *step, int d,
                        struct range blocks)
{
    if (cyclic_local(&sweep->target->dist, d, blocks).cols == 0)
        return;
    queue_after(sweep_compute(sweep, d), step->panel->arrived[d]);
    sweep->update(sweep, step, d, blocks);
}

struct remainder {
    const struct sweep *sweep;
    const struct step *step;
    int64_t done; /* the block that was updated ahead of the rest, or -1 */
};

static void apply_to_remainder(void *context, int d)
{
    const struct remainder *rest = context;
    const struct sweep *sweep = rest->sweep;
    if (d >= receivers(sweep))
        return;
    struct queue *compute = sweep_compute(sweep, d);
    steal_collect(&sweep->work->steal, d);
    if (rest->done >= 0 && cyclic_owner(&sweep->target->dist, rest->done) == d) {
        apply_panel(sweep, rest->step, d, range_before(sweep->slab, rest->done));
        apply_panel(sweep, rest->step, d, range_from(sweep->slab, rest->done + 1));
    } else {
        apply_panel(sweep, rest->step, d, sweep->slab);
    }
    steal_divide(&sweep->work->steal, d);
    rest->step->panel->applied[d] = queue_mark(compute);
}

static void apply_to_all_but(const struct sweep *sweep, const struct step *step, int64_t done)
{
    const struct machine *machine = sweep->work->machine;
    machine->for_each_device(machine, apply_to_remainder, &(struct remainder){sweep, step, done});
}

/* The next panel's column is updated first, and leaves at once. If the CPU steals part of it, the
 * rest is queued before that is done, so that the devices swap and solve meanwhile. */
static void apply_and_fetch(const struct sweep *sweep, const struct step *step,
                            const struct step *next)
{
    struct steal_run *steal = &sweep->work->steal;
    const bool is_in_slab = sweep->target == &sweep->work->a && range_holds(sweep->slab, next->k);
    if (is_in_slab) {
        steal_collect(steal, next->origin);
        apply_panel(sweep, step, next->origin, range_of_one(next->k));
    }
    const bool is_stolen = is_in_slab && steal_hurry(steal, next->origin);
    if (!is_stolen)
        fetch_panel(sweep, next, false);
    apply_to_all_but(sweep, step, is_in_slab ? next->k : -1);
    if (is_stolen)
        fetch_panel(sweep, next, true);
}

static bool must_stop(const struct sweep *sweep)
{
    const struct workspace *work = sweep->work;
    return work->machine->monitor->status != STATUS_OK ||
           (sweep->stops_at_zero_pivot && work->info != 0);
}

void sweep_run(const struct sweep *sweep)
{
    struct workspace *work = sweep->work;
    const int64_t count = range_length(sweep->steps);
    if (count == 0)
        return;
    struct step step = begin_step(sweep, 0);
    fetch_panel(sweep, &step, false);

    for (int64_t index = 0; index < count; index++) {
        /* The devices are still applying the previous panel while this one is made. */
        spread_panel(sweep, &step);
        steal_finish(&work->steal); /* the CPU's part of that, now that this one is under way */
        if (must_stop(sweep))
            return;
        if (index == 0)
            matrix_await(sweep->target, sweep->slab);
        begin_updates(sweep, &step);

        const bool has_next = index + 1 < count;
        const struct step next = has_next ? begin_step(sweep, index + 1) : step;
        if (has_next && work->plan->look_ahead)
            apply_and_fetch(sweep, &step, &next);
        else
            apply_to_all_but(sweep, &step, -1);
        if (sweep->retire)
            sweep->retire(sweep, &step);

        if (has_next && !work->plan->look_ahead) {
            steal_finish(&work->steal);
            fetch_panel(sweep, &next, false);
        }
        step = next;
    }
    steal_finish(&work->steal);
}
