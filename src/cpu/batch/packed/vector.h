/* Vectors of one real type. */
#define VECTOR NAME(vector)
#define LOOSE_VECTOR NAME(loose_vector)
#define MASK NAME(mask)
#define INTEGER NAME(integer)
#define BY_PRECISION(single, twice) _Generic((REAL)0, float : (single), double : (twice))
#define SAFE_MIN BY_PRECISION(FLT_MIN, DBL_MIN)
#define EPSILON BY_PRECISION(FLT_EPSILON, DBL_EPSILON)

typedef __typeof__(BY_PRECISION((int32_t)0, (int64_t)0)) INTEGER;
typedef REAL VECTOR __attribute__((vector_size(VECTOR_BYTES)));
typedef REAL LOOSE_VECTOR __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(REAL))));
typedef INTEGER MASK __attribute__((vector_size(VECTOR_BYTES)));

INLINED MASK NAME(lane_numbers)(void)
{
    static const union {
        INTEGER each[16];
        MASK all;
    } numbers = {{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}};
    return numbers.all;
}

/* Subtracting zero changes nothing, not even the sign of a zero. */
INLINED VECTOR NAME(spread)(REAL x)
{
    return x - (VECTOR){0};
}

INLINED MASK NAME(choose)(MASK where, MASK yes, MASK no)
{
    return (yes & where) | (no & ~where);
}

INLINED VECTOR NAME(absolute)(VECTOR x)
{
    return (VECTOR)((MASK)x & ~(MASK)NAME(spread)((REAL)-0.0));
}

/* The lanes of a and b, numbered through. */
INLINED VECTOR NAME(pick)(VECTOR a, VECTOR b, MASK lanes)
{
#ifdef __clang__
    VECTOR picked = {0};
    UNROLLED for (int l = 0; l < LANES; l++) picked[l] =
        lanes[l] < LANES ? a[lanes[l]] : b[lanes[l] - LANES];
    return picked;
#else
    return __builtin_shuffle(a, b, lanes);
#endif
}

/* Lanes trade places with those `distance` away, a power of two. */
INLINED VECTOR NAME(exchanged)(VECTOR x, INTEGER distance)
{
    return NAME(pick)(x, x, NAME(lane_numbers)() ^ distance);
}

INLINED REAL NAME(total)(VECTOR x)
{
    UNROLLED for (int stage = 0; stage < __builtin_ctz(LANES); stage++) x +=
        NAME(exchanged)(x, 1 << stage);
    return x[0];
}

/* Each stage exchanges one bit of the row's number with that of the lane's. */
INLINED void NAME(transpose)(VECTOR square[LANES])
{
    const MASK lane = NAME(lane_numbers)();
    UNROLLED for (int stage = 0; stage < __builtin_ctz(LANES); stage++)
    {
        const INTEGER bit = 1 << stage;
        const MASK low = lane + (((lane & bit) != 0) & ((INTEGER)LANES - bit));
        UNROLLED for (int i = 0; i < LANES; i++)
        {
            if (!(i & bit)) {
                const VECTOR a = square[i], b = square[i | bit];
                square[i] = NAME(pick)(a, b, low);
                square[i | bit] = NAME(pick)(a, b, low + bit);
            }
        }
    }
}
