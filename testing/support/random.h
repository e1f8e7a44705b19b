/* Seeded random numbers that are the same on every machine. */
#ifndef LUGE_TESTING_SUPPORT_RANDOM_H
#define LUGE_TESTING_SUPPORT_RANDOM_H
#include <assert.h>
#include <stdint.h>

/* SplitMix64. Any value is a good state, and neighbouring ones give unrelated numbers. */
static inline uint64_t random_bits(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* In [low, high). */
static inline double random_uniform(uint64_t *state, double low, double high)
{
    return low + (high - low) * (double)(random_bits(state) >> 11) * 0x1p-53;
}

/* In [low, high]. */
static inline int64_t random_integer(uint64_t *state, int64_t low, int64_t high)
{
    const uint64_t count = (uint64_t)(high - low + 1);
    assert(count > 0);
    return low + (int64_t)(random_bits(state) % count);
}
#endif
