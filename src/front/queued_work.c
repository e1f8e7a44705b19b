#include "front/queued_work.h"

#include "os/clock.h"

#include <stdatomic.h>
#include <stdint.h>

static const double LONGEST_SECONDS = 1e6; /* so that the sum cannot overflow */

static _Atomic int64_t booked_microseconds;
static _Atomic double last_start; /* of a call in the engine */

static int64_t microseconds(double seconds)
{
    return 1 + (int64_t)(1e6 * (seconds < LONGEST_SECONDS ? seconds : LONGEST_SECONDS));
}

/* A call that has outlasted its estimate may well take as long again. */
static bool is_too_long(int64_t booked, double now, double patience)
{
    return 1e-6 * (double)booked > patience || now - last_start > patience;
}

bool queued_work_add(double seconds, double patience)
{
    const double now = clock_seconds();
    int64_t booked = booked_microseconds;
    do {
        if (booked == 0)
            last_start = now;
        else if (is_too_long(booked, now, patience))
            return false;
    } while (!atomic_compare_exchange_weak(&booked_microseconds, &booked,
                                           booked + microseconds(seconds)));
    return true;
}

void queued_work_remove(double seconds)
{
    last_start = clock_seconds();
    booked_microseconds -= microseconds(seconds);
}
