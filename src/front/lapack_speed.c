#include "front/lapack_speed.h"

#include "front/provider/forward.h"
#include "front/provider/provider_cache.h"
#include "front/report/stats.h"
#include "os/clock.h"
#include "os/loader.h"

#include <stdatomic.h>
#include <stdlib.h>

/* No BLAS starts threads for this order. */
enum { PROBE_ORDER = 64, PROBES = 5 };
static const double SLOWEST_BLAS_FLOPS = 1e9;

/* A short call may have been held up by anything. So the least slowdown of a few counts, unless
 * one was long enough to tell by itself. */
enum { SAMPLES = 3 };
static const double TELLING_SECONDS = 0.02;

/* Small and thin calls are inefficient in ways that much larger or squarer ones are not. */
static const double MOST_GROWTH = 64, MOST_INTENSITY_GROWTH = 4;

/* Calls that luge takes give no samples, so an unlucky one would otherwise last for ever. */
static const double SAMPLE_LIFE_SECONDS = 300;

/* A race loses a sample at worst. */
static struct history {
    atomic_uint count;
    struct {
        _Atomic double slowdown, expected_seconds, intensity, taken_at;
    } sample[SAMPLES];
} histories[ROUTINE_COUNT][PRECISION_COUNT];

static atomic_bool has_probed;
static _Atomic double slow_flops; /* 0 unless the BLAS is slow */

static double gemm_seconds(const struct call_record *record, const struct provider *blas,
                           double *memory)
{
    struct call call =
        call_shaped(ROUTINE_GEMM, &scalars[PRECISION_D], PROBE_ORDER, PROBE_ORDER, PROBE_ORDER);
    call.a.view.data = call.b.view.data = (char *)memory;
    call.c.view.data = call.a.view.data + view_bytes(call.a.view);
    call.is_measured = true;
    const double begin = clock_seconds();
    loader_enter(); /* as in every probe, so that no child inherits the library's locks */
    forward(&call, blas, NULL, record->caller);
    loader_leave();
    return clock_seconds() - begin;
}

static void probe_blas(const struct call_record *record)
{
    static const struct symbol dgemm = {ROUTINE_GEMM, PRECISION_D, SPELLING_FORTRAN, VARIANT_PLAIN};
    const struct provider blas =
        provider_linked(&dgemm, record->call_site, record->settings->lapack);
    const size_t elements = (size_t)PROBE_ORDER * PROBE_ORDER;
    double *memory = blas.function ? calloc(2 * elements, sizeof *memory) : NULL;
    if (!memory)
        return;
    for (size_t i = 0; i < elements; i++)
        memory[i] = 1; /* the reference BLAS used to skip zeros */
    double best = 0;
    for (int probe = 0; probe < PROBES && best < SLOW_BLAS_FLOPS; probe++) {
        const double flops =
            2.0 * PROBE_ORDER * (double)elements / gemm_seconds(record, &blas, memory);
        best = flops > best ? flops : best;
    }
    slow_flops = best < SLOW_BLAS_FLOPS ? best : 0;
    if (stats_is_kept())
        stats_note_slow_blas(slow_flops);
    free(memory);
}

/* Flops for each element. */
static double intensity_of(const struct call *call)
{
    double elements = 0;
    for (const struct operand *x = call->operand; x < call->operand + MATRIX_OPERANDS; x++)
        elements += (double)x->view.rows * (double)x->view.cols;
    return call_flops(call) / elements;
}

/* 0 if the samples tell nothing of such a call. */
static double learnt_slowdown(const struct history *history, const struct call_record *record)
{
    const double intensity = intensity_of(record->call), now = clock_seconds();
    double least = 0;
    int relevant = 0;
    bool is_telling = false;
    for (int s = 0; s < SAMPLES; s++) {
        const double slowdown = history->sample[s].slowdown,
                     sampled = history->sample[s].expected_seconds;
        if (sampled * MOST_GROWTH < record->expected_seconds ||
            history->sample[s].intensity * MOST_INTENSITY_GROWTH < intensity ||
            now - history->sample[s].taken_at > SAMPLE_LIFE_SECONDS)
            continue;
        least = relevant++ == 0 || slowdown < least ? slowdown : least;
        is_telling |= sampled >= TELLING_SECONDS;
    }
    return relevant == SAMPLES || is_telling ? least : 0;
}

double lapack_slowdown(const struct call_record *record, double worth)
{
    const struct call *call = record->call;
    const double learnt = learnt_slowdown(&histories[call->routine][call->type->precision], record);
    if (learnt > 0)
        return learnt;
    if (record->call_site && call_flops(call) / SLOWEST_BLAS_FLOPS > worth &&
        !atomic_exchange(&has_probed, true))
        probe_blas(record);
    const double on_slow_blas = slow_flops > 0 ? call_flops(call) / slow_flops : 0;
    return on_slow_blas > record->expected_seconds ? on_slow_blas / record->expected_seconds : 1;
}

void lapack_speed_learn(const struct call_record *record, double seconds)
{
    struct history *history = &histories[record->call->routine][record->call->type->precision];
    const unsigned s = history->count++ % SAMPLES;
    history->sample[s].slowdown = seconds / record->expected_seconds;
    history->sample[s].expected_seconds = record->expected_seconds;
    history->sample[s].intensity = intensity_of(record->call);
    history->sample[s].taken_at = clock_seconds();
}
