#include "testing/routines/contract/lodging.h"

#include "testing/support/expect.h"
#include "testing/support/library.h"
#include "testing/support/matrix.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ARRAY_A, ARRAY_B, ARRAY_PIVOTS, ARRAYS };
enum {
    PLACES = PLACE_DEVICE + 1,
    MARGIN = 1025, /* elements before and after an array */
    ROOM_BYTES = 16 * ((LODGING_LARGEST_ORDER + 3) * LODGING_LARGEST_ORDER + 2 * MARGIN),
    NAN_BYTE = 0xff,
    /* A call that waits passes however long this is. One that does not would be over by then. */
    DELAY_MICROSECONDS = 20000,
};

/* An array on the device is filled from, and read back to, its pinned room. */
static char *rooms[ARRAYS][PLACES];

struct lodger {
    struct view original;
    struct view near; /* the copy that the CPU can reach */
    struct view seen; /* the copy that luge is given */
    char *near_room, *seen_room;
    size_t bytes;
};

struct errand {
    luge_context *context;
    struct call call;
    int info;
};

struct visit {
    void (*call)(void *);
    void *argument;
    bool kept_cuda_context;
};

void require_cuda(cudaError_t error)
{
    if (error != cudaSuccess) {
        fprintf(stderr, "%s: CUDA: %s\n", expect_subject(), cudaGetErrorString(error));
        abort();
    }
}

const char *places_name(struct places places)
{
    static const char *const names[PLACES] = {"malloc", "pinned", "device"};
    static char name[64];
    snprintf(name, sizeof name, "A %s, B %s, ipiv %s", names[places.a], names[places.b],
             names[places.pivots]);
    return name;
}

void lodging_open(void)
{
    require_cuda(cudaSetDevice(0));
    for (int i = 0; i < ARRAYS; i++) {
        void *pinned = NULL, *device = NULL;
        require_cuda(cudaMallocHost(&pinned, ROOM_BYTES));
        require_cuda(cudaMalloc(&device, ROOM_BYTES));
        rooms[i][PLACE_HOST] = allocate(ROOM_BYTES, 1);
        rooms[i][PLACE_PINNED] = pinned;
        rooms[i][PLACE_DEVICE] = device;
    }
}

static bool is_on_device(const struct lodger *lodger)
{
    return lodger->seen_room != lodger->near_room;
}

static struct lodger move_in(struct view a, char *const room[PLACES], enum memory_kind place)
{
    const int64_t ld = (a.rows + 2) | 1;
    const size_t margin = MARGIN * a.type->size;
    struct lodger lodger = {
        .original = a,
        .near_room = room[place == PLACE_DEVICE ? PLACE_PINNED : place],
        .seen_room = room[place],
        .bytes = (size_t)(ld * a.cols) * a.type->size + 2 * margin,
    };
    assert(lodger.bytes <= ROOM_BYTES);
    lodger.near = view_of(a.type, lodger.near_room + margin, a.rows, a.cols, ld);
    lodger.seen = view_of(a.type, lodger.seen_room + margin, a.rows, a.cols, ld);
    memset(lodger.near_room, NAN_BYTE, lodger.bytes);
    matrix_copy(lodger.near, a);
    return lodger;
}

static void move_out(const struct lodger *lodger, const char *name)
{
    const struct view near = lodger->near;
    if (is_on_device(lodger))
        require_cuda(cudaMemcpy(lodger->near_room, lodger->seen_room, lodger->bytes,
                                cudaMemcpyDeviceToHost));
    matrix_copy(lodger->original, near);
    for (int64_t j = 0; j < near.cols; j++)
        memset(view_at(near, 0, j), NAN_BYTE, (size_t)near.rows * near.type->size);
    const char *room = lodger->near_room;
    expect((unsigned char)room[0] == NAN_BYTE && memcmp(room, room + 1, lodger->bytes - 1) == 0,
           "wrote outside the lodged %s", name);
}

static void pause_briefly(void *unused)
{
    (void)unused;
    usleep(DELAY_MICROSECONDS);
}

void hold_up_stream(cudaStream_t stream)
{
    require_cuda(cudaLaunchHostFunc(stream, pause_briefly, NULL));
}

static void send_to_device(const struct lodged_route *route, const struct lodger lodger[ARRAYS])
{
    if (route->is_late) {
        for (int i = 0; i < ARRAYS; i++)
            if (is_on_device(&lodger[i]))
                require_cuda(cudaMemset(lodger[i].seen_room, NAN_BYTE, lodger[i].bytes));
        require_cuda(cudaDeviceSynchronize());
        hold_up_stream(route->stream);
    }
    for (int i = 0; i < ARRAYS; i++)
        if (is_on_device(&lodger[i]))
            require_cuda(cudaMemcpyAsync(lodger[i].seen_room, lodger[i].near_room, lodger[i].bytes,
                                         cudaMemcpyHostToDevice, route->stream));
    if (!route->is_late)
        require_cuda(cudaStreamSynchronize(route->stream));
}

/* The current device is that of this context. The runtime would hide that a thread has none. */
static void *current_cuda_context(void)
{
    static int (*get_current)(void **);
    if (!get_current)
        get_current = dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuCtxGetCurrent");
    void *context = NULL;
    expect(get_current(&context) == 0, "the driver does not name the current context");
    return context;
}

static void *pay_visit(void *argument)
{
    struct visit *visit = argument;
    const void *before = current_cuda_context();
    visit->call(visit->argument);
    visit->kept_cuda_context = current_cuda_context() == before;
    return NULL;
}

void call_as_guest(void (*call)(void *), void *argument, bool from_new_thread)
{
    const cudaError_t pending = cudaPeekAtLastError();
    struct visit visit = {call, argument, false};
    pthread_t thread;
    if (!from_new_thread)
        pay_visit(&visit);
    else if (expect(pthread_create(&thread, NULL, pay_visit, &visit) == 0, "no thread"))
        pthread_join(thread, NULL);
    expect(visit.kept_cuda_context, "changed the caller's current device");
    expect(cudaPeekAtLastError() == pending, "changed the caller's last error");
}

static void run_errand(void *argument)
{
    struct errand *errand = argument;
    errand->info = enter(ENTRY_NATIVE, errand->context, &errand->call);
}

static void make_call(const struct lodged_route *route, struct errand *errand)
{
    if (route->stream)
        expect(LIBRARY_FUNCTION(luge_context_set_stream)(errand->context, route->stream) == 0,
               "the stream was refused");
    call_as_guest(run_errand, errand, route->from_new_thread);
}

int lodge_and_call(const struct route *route, luge_context *context, const struct call *call)
{
    const struct lodged_route *lodged = (const struct lodged_route *)route;
    const struct places places = lodged->places;
    /* Pivots are as wide as floats, and are only ever copied as bits. */
    const bool has_pivots = call->routine != ROUTINE_GEINV;
    const int64_t count = has_pivots ? call_order(call) : 0;
    const struct view pivots =
        view_of(&scalars[PRECISION_S], (int32_t *)call->ipiv.view.data, count, has_pivots, count);
    const struct lodger lodger[ARRAYS] = {
        move_in(call->a.view, rooms[ARRAY_A], places.a),
        move_in(call->b.view, rooms[ARRAY_B], places.b),
        move_in(pivots, rooms[ARRAY_PIVOTS], places.pivots),
    };
    struct errand errand = {context, *call, 0};
    errand.call.a.view = lodger[ARRAY_A].seen;
    errand.call.b.view = lodger[ARRAY_B].seen;
    errand.call.ipiv.view.data = lodger[ARRAY_PIVOTS].seen.data;

    send_to_device(lodged, lodger);
    make_call(lodged, &errand);

    require_cuda(cudaStreamSynchronize(lodged->stream));
    move_out(&lodger[ARRAY_A], "A");
    move_out(&lodger[ARRAY_B], "B");
    move_out(&lodger[ARRAY_PIVOTS], "ipiv");
    return errand.info;
}
