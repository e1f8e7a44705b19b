#include "matrix/panel.h"

/* Each piece costs the host three calls per device. */
enum { MAX_CHAIN_PIECES = 8 };

struct broadcast {
    struct panel *panel;
    const struct machine *machine;
    struct range rows;
    int stop[MAX_DEVICES], stops; /* the origin, then the receivers */
};

void panel_await_vacancy(const struct panel *panel, int d, struct queue *queue)
{
    queue_after(queue, panel->applied[d]);
    queue_after(queue, panel->passed_on[d]);
}

static struct view piece_on(const struct broadcast *broadcast, int d, struct range cols)
{
    const struct view rows =
        view_rows(broadcast->panel->copy[d], broadcast->rows.begin, broadcast->rows.end);
    return view_cols(rows, cols.begin, cols.end);
}

/* Each device reads from the one before it, so no link carries the panel more than once. */
static void pass_along(const struct broadcast *broadcast, struct range cols)
{
    struct panel *panel = broadcast->panel;
    for (int s = 1; s < broadcast->stops; s++) {
        const int from = broadcast->stop[s - 1], to = broadcast->stop[s];
        struct queue *queue = broadcast->machine->device[to].transfer;
        queue_after(queue, panel->arrived[from]);
        queue_receive(queue, piece_on(broadcast, to, cols), piece_on(broadcast, from, cols));
        panel->arrived[to] = panel->passed_on[from] = queue_mark(queue);
    }
}

static void pass_through_host(const struct broadcast *broadcast, struct relay *relay,
                              struct range cols)
{
    struct panel *panel = broadcast->panel;
    const int origin = broadcast->stop[0];
    const struct view piece = piece_on(broadcast, origin, cols);
    const struct view pinned =
        view_of(piece.type, relay->buffer[relay->next], piece.rows, piece.cols, piece.rows);
    struct fence *emptied = relay->emptied[relay->next];
    relay->next = (relay->next + 1) % RELAY_BUFFERS;

    struct queue *sender = broadcast->machine->device[origin].transfer;
    queue_after(sender, panel->arrived[origin]);
    for (int d = 0; d < broadcast->machine->devices; d++)
        queue_after(sender, emptied[d]);
    queue_download(sender, pinned, piece);
    panel->passed_on[origin] = queue_mark(sender);

    for (int s = 1; s < broadcast->stops; s++) {
        const int to = broadcast->stop[s];
        struct queue *queue = broadcast->machine->device[to].transfer;
        queue_after(queue, panel->passed_on[origin]);
        queue_upload(queue, piece_on(broadcast, to, cols), pinned);
        panel->arrived[to] = emptied[to] = queue_mark(queue);
    }
}

void panel_broadcast(struct panel *panel, const struct machine *machine, struct relay *relay,
                     struct ring ring, struct range rows, int64_t cols)
{
    struct broadcast broadcast = {panel, machine, rows, {ring.origin}, 1};
    for (int hop = 1; hop < machine->devices; hop++) {
        const int d =
            (ring.origin + (ring.backward ? machine->devices - hop : hop)) % machine->devices;
        if (d < ring.receivers) {
            broadcast.stop[broadcast.stops++] = d;
            panel_await_vacancy(panel, d, machine->device[d].transfer);
        }
    }
    if (broadcast.stops == 1)
        return;

    const int64_t column_bytes = view_bytes(piece_on(&broadcast, ring.origin, range_of_one(0)));
    const int64_t chain_pieces = min64(MAX_CHAIN_PIECES, 2 * broadcast.stops - 3);
    const int64_t width =
        machine->peers ? ceil_div(cols, chain_pieces) : relay->bytes / column_bytes;
    for (int64_t begin = 0; begin < cols; begin += width) {
        const struct range piece = {begin, min64(cols, begin + width)};
        if (machine->peers)
            pass_along(&broadcast, piece);
        else
            pass_through_host(&broadcast, relay, piece);
    }
}
