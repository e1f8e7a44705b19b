/* Where a call's arrays are, as a mock driver tells it, and what the native API makes of that. */
#include "front/locate.h"
#include "luge.h"
#include "settings/settings.h"
#include "testing/interpose/front/mock_cuda.h"
#include "testing/support/tap.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { N = 3, LD = 5, ROOM = 256 };
enum { A_BYTES = ((N - 1) * LD + N) * sizeof(double) }; /* no padding follows the last column */
enum { A, B, PIVOTS };

/* Like a GPU's memory, these cannot be touched. */
static char *array[MOCK_RANGES];
static struct mock_range *declared;

static void declare(int which, enum mock_kind kind, int gpu)
{
    declared[which] = (struct mock_range){array[which], ROOM, kind, gpu};
}

static void forget_all(void)
{
    memset(declared, 0, MOCK_RANGES * sizeof *declared);
}

static struct call located(int64_t nrhs)
{
    const struct scalar *type = &scalars[PRECISION_D];
    struct call call = call_of(ROUTINE_GESV, view_of(type, array[A], N, N, LD),
                               view_of(type, array[B], N, nrhs, LD), (int32_t *)array[PIVOTS]);
    call_locate(&call);
    return call;
}

static bool is_all_on_host(struct call call)
{
    return call.a.at.place == PLACE_HOST && call.b.at.place == PLACE_HOST &&
           call.ipiv.at.place == PLACE_HOST;
}

static void load_driver(void)
{
    const char *build = getenv("top_builddir");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/testing/interpose/front/driver/.libs/libcuda.so.1",
             build ? build : ".");
    void *driver = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!driver) {
        fprintf(stderr, "%s\n", dlerror());
        abort();
    }
    declared = dlsym(driver, "mock_ranges");
}

static void test_finding_the_driver(void)
{
    tap_check(is_all_on_host(located(1)) && !dlerror(),
              "without a driver all is on the host, and dlerror has nothing to tell");
    double one = 1;
    int32_t pivot = 0;
    tap_check(luge_dgetrf(NULL, 1, 1, &one, 1, &pivot) == 0 && pivot == 1 &&
                  !dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD),
              "a call does not load the driver to ask it");
    load_driver();
    declare(A, MOCK_DEVICE, 2);
    const struct call call = located(1);
    tap_check(call.a.at.place == PLACE_DEVICE && call_gpu(&call) == 2,
              "a driver that is loaded later is found");
}

static void test_kinds(void)
{
    forget_all();
    tap_check(is_all_on_host(located(1)), "what the driver does not know is on the host");
    declare(A, MOCK_MANAGED, 0);
    declare(B, MOCK_FAILING, 0);
    tap_check(is_all_on_host(located(1)), "so is managed memory, and what it fails to describe");

    declare(A, MOCK_PINNED, 1);
    declare(B, MOCK_DEVICE, 0);
    struct call call = located(1);
    tap_check(call.a.at.place == PLACE_PINNED && call.b.at.place == PLACE_DEVICE &&
                  call.ipiv.at.place == PLACE_HOST && call_gpu(&call) == 0 &&
                  call_stray_argument(&call, &signatures[ROUTINE_GESV][VARIANT_NATIVE]) == 0,
              "each array has a place of its own, and a pinned one has no GPU");
    call = located(0);
    tap_check(call_gpu(&call) == -1, "an empty B ties the call to no GPU");
}

static void test_unshared_managed_memory(void)
{
    forget_all();
    declare(B, MOCK_MANAGED, MOCK_UNSHARING_GPU);
    const struct call call = located(1);
    tap_check(call.b.at.place == PLACE_DEVICE && call_gpu(&call) == MOCK_UNSHARING_GPU,
              "managed memory that the CPU may not touch is on its GPU");
}

static enum memory_kind place_if_pinned(size_t from, size_t bytes)
{
    forget_all();
    declared[A] = (struct mock_range){array[A] + from, bytes, MOCK_PINNED, 0};
    return located(1).a.at.place;
}

static void test_partly_pinned(void)
{
    tap_check(place_if_pinned(0, A_BYTES) == PLACE_PINNED, "pinned up to its last byte is pinned");
    tap_check(place_if_pinned(0, A_BYTES - 1) == PLACE_HOST, "all but the last byte is not");
    tap_check(place_if_pinned(1, A_BYTES) == PLACE_HOST, "nor all but the first");
}

static int gesv(luge_context *context)
{
    return luge_dgesv(context, N, 1, (double *)array[A], LD, (int32_t *)array[PIVOTS],
                      (double *)array[B], LD);
}

static int getrs(luge_context *context)
{
    return luge_dgetrs(context, 'N', N, 1, (double *)array[A], LD, (int32_t *)array[PIVOTS],
                       (double *)array[B], LD);
}

static void test_two_gpus(void)
{
    declare(A, MOCK_DEVICE, 1);
    declare(B, MOCK_DEVICE, 0);
    declare(PIVOTS, MOCK_DEVICE, 1);
    tap_check(gesv(NULL) == -6 && getrs(NULL) == -7, "B on another GPU is a wrong argument");
    declare(B, MOCK_DEVICE, 1);
    declare(PIVOTS, MOCK_DEVICE, 0);
    tap_check(gesv(NULL) == -5 && getrs(NULL) == -6, "so are the pivots");
    declare(A, MOCK_PINNED, 0);
    tap_check(gesv(NULL) == -5, "with A on the host, B's GPU counts");
}

static struct call located_batch(char *a, bool is_table, int64_t count)
{
    struct call batch =
        call_of(ROUTINE_GEINV, view_of(&scalars[PRECISION_D], a, N, N, LD), (struct view){0}, NULL);
    call_make_batch(&batch, count);
    batch.a.stride = A_BYTES;
    batch.a.is_table = is_table;
    call_locate(&batch);
    return batch;
}

static void test_strided(void)
{
    forget_all();
    declared[A] = (struct mock_range){array[A], 2 * (size_t)A_BYTES, MOCK_PINNED, 0};
    tap_check(located_batch(array[A], false, 2).a.at.place == PLACE_PINNED &&
                  located_batch(array[A] + 1, false, 2).a.at.place == PLACE_HOST,
              "a strided operand is pinned if its last member is too");
    char *table[] = {array[A], array[B]};
    tap_check(located_batch((char *)table, true, 2).a.at.place == PLACE_HOST,
              "a table's pinned first member does not speak for the others");

    declare(A, MOCK_DEVICE, 3);
    struct call batch = located_batch((char *)table, true, 2);
    tap_check(call_gpu(&batch) == 3 && !call_is_resident(&batch), "one on a GPU does");
    batch = located_batch(array[A], true, 2);
    tap_check(call_gpu(&batch) == 3 && call_is_resident(&batch),
              "a table on a GPU is not read, and its members are there");
}

static int getrf_batch(luge_context *context, int64_t n)
{
    return luge_dgetrf_batch(context, n, n, (double *)array[A], LD, (int64_t)LD * N,
                             (int32_t *)array[PIVOTS], (int32_t *)array[B], 2);
}

static void test_batch_on_two_gpus(void)
{
    declare(A, MOCK_DEVICE, 1);
    declare(B, MOCK_DEVICE, 1);
    declare(PIVOTS, MOCK_DEVICE, 0);
    tap_check(getrf_batch(NULL, N) == -6, "a batch's pivots on another GPU are a wrong argument");
    declare(A, MOCK_DEVICE, 0);
    tap_check(getrf_batch(NULL, N) == -7, "so is its INFO");
}

/* What passes the check of arguments then finds no device. */
static void test_alignment(void)
{
    luge_context *none = luge_context_create();
    luge_context_set(none, "LUGE_DEVICES", "none");
    for (int which = A; which <= PIVOTS; which++)
        declare(which, MOCK_DEVICE, 0);
    luge_complex_double *a = (void *)array[A], *odd_a = (void *)(array[A] + sizeof(double));
    luge_complex_double *b = (void *)array[B], *odd_b = (void *)(array[B] + sizeof(double));
    int32_t *pivots = (int32_t *)array[PIVOTS], info[2];
    tap_check(luge_zgeinv(none, 1, odd_a, 1) == -2 &&
                  luge_zgetrf(none, 1, 1, odd_a, 1, pivots) == -3 &&
                  luge_zgesv(none, 1, 1, a, 1, pivots, odd_b, 1) == -6 &&
                  luge_zgetc2(none, 1, odd_a, 1, pivots, pivots + 1) == -2 &&
                  luge_dgeinv(none, 1, (double *)odd_a, 1) == LUGE_ERROR_NOT_OFFLOADED,
              "on a GPU, a matrix must be aligned to the size of its elements");
    tap_check(luge_zgeinv_batch(none, 1, odd_a, 1, 1, info, 2) == -2 &&
                  luge_zgetrs_batch(none, 'N', 1, 1, a, 1, 1, pivots, odd_b, 1, 1, info, 2) == -8 &&
                  luge_zgetrs_batch(none, 'N', 1, 1, a, 1, 1, pivots, b, 1, 1, info, 2) ==
                      LUGE_ERROR_NOT_OFFLOADED,
              "so must a batch's");
    luge_complex_double *const table[] = {a, a + 1, odd_b};
    tap_check(luge_zgeinv_batch_ptr(none, 1, table, 1, pivots, 3) == -2 &&
                  luge_zgeinv_batch_ptr(none, 1, table, 1, pivots, 2) == LUGE_ERROR_NOT_OFFLOADED,
              "and every entry of a table on the host");
    double parts[] = {0, 0, 0};
    double *off = parts + ((uintptr_t)parts % sizeof *a == 0);
    off[0] = 2;
    off[1] = 0;
    tap_check(luge_zgeinv_batch(none, 1, (luge_complex_double *)off, 1, 1, info, 1) == 0 &&
                  off[0] == 0.5,
              "on the host, C's own alignment is enough");
    luge_context_destroy(none);
}

/* Host devices are the CPU too. */
static void test_out_of_reach(const char *devices, enum mock_kind kind)
{
    luge_context *context = luge_context_create();
    for (int which = A; which <= PIVOTS; which++)
        declare(which, kind, MOCK_UNSHARING_GPU);
    tap_check(luge_context_set(context, "LUGE_DEVICES", devices) == 0 &&
                  gesv(context) == LUGE_ERROR_NOT_OFFLOADED &&
                  getrs(context) == LUGE_ERROR_NOT_OFFLOADED &&
                  getrf_batch(context, N) == LUGE_ERROR_NOT_OFFLOADED &&
                  getrf_batch(context, 0) == LUGE_ERROR_NOT_OFFLOADED,
              "LUGE_DEVICES=%s: the CPU is never given %s arrays on a GPU", devices,
              kind == MOCK_MANAGED ? "managed" : "plain");
    luge_context_destroy(context);
}

int main(void)
{
    for (int i = 0; i < SETTING_COUNT; i++)
        unsetenv(setting_table[i].name);
    for (int which = A; which <= PIVOTS; which++)
        array[which] = mmap(NULL, ROOM, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    test_finding_the_driver();
    test_kinds();
    test_unshared_managed_memory();
    test_partly_pinned();
    test_two_gpus();
    test_strided();
    test_batch_on_two_gpus();
    test_alignment();
    test_out_of_reach("none", MOCK_DEVICE);
    test_out_of_reach("host,host", MOCK_DEVICE);
    test_out_of_reach("host,host", MOCK_MANAGED);
    tap_check(luge_context_set_stream(NULL, NULL) == LUGE_ERROR_SETTING,
              "the null context takes no stream");
    return tap_finish();
}
