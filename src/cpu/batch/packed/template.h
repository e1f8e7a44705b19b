/* struct packed_kernels for one real type and its complex twin: see each_vector_unit.h. The bodies
 * also know PARTS, the reals in an element, and TYPED(name), which keeps those two copies apart. */
#include "cpu/batch/packed/vector.h"

#define IM (PARTS - 1)
#define NUMBER struct TYPED(number)
#define ROW struct TYPED(row)
/* With TILE_HEIGHT rows, these take three quarters of the registers: AVX-512 has twice as many. */
#define TILE_MICRO_PANELS ((2 + 2 * (VECTOR_BYTES / 64)) / PARTS)

#define PARTS 1
#define TYPED(name) NAME(name##_real)
#include "cpu/batch/packed/table.h"
#undef PARTS
#undef TYPED

#define PARTS 2
#define TYPED(name) NAME(name##_complex)
#include "cpu/batch/packed/table.h"
#undef PARTS
#undef TYPED

static const struct packed_kernels *const NAME(kernels)[2] = {&NAME(kernels_real),
                                                              &NAME(kernels_complex)};
