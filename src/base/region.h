/* The part of a caller's matrix that a routine may use. The rest may hold another matrix. */
#ifndef LUGE_BASE_REGION_H
#define LUGE_BASE_REGION_H
#include "base/blas.h"

struct region {
    struct view view;
    enum uplo uplo;
    enum diag diag; /* a unit diagonal is no part of it */
};

static inline struct region region_transposed(struct region a)
{
    const struct region transposed = {view_transposed(a.view), uplo_transposed(a.uplo), a.diag};
    return transposed;
}

static inline struct region region_as_stored(struct region a)
{
    return a.view.by_rows ? region_transposed(a) : a;
}

/* The triangles to solve with, in turn, for A or for its transpose. A general A stands for L U, as
 * getrf leaves them. Returns how many they are. */
static inline int region_triangles(struct region a, bool is_transposed, struct region triangles[2])
{
    const struct region l = {a.view, UPLO_LOWER, DIAG_UNIT},
                        u = {a.view, UPLO_UPPER, DIAG_NON_UNIT};
    const bool is_lu = a.uplo == UPLO_GENERAL;
    triangles[0] = is_transposed ? region_transposed(is_lu ? u : a) : is_lu ? l : a;
    triangles[1] = is_transposed ? region_transposed(l) : u;
    return is_lu ? 2 : 1;
}

/* Those of some rows that it has in a column. */
static inline struct range region_rows(struct region a, int64_t col, struct range rows)
{
    const bool is_unit = a.diag == DIAG_UNIT;
    return a.uplo == UPLO_UPPER   ? range_before(rows, col + !is_unit)
           : a.uplo == UPLO_LOWER ? range_from(rows, col + is_unit)
                                  : rows;
}

/* Those of some rows that it has in any of some columns, which are not none. */
static inline struct range region_rows_across(struct region a, struct range cols, struct range rows)
{
    return region_rows(a, a.uplo == UPLO_UPPER ? cols.end - 1 : cols.begin, rows);
}

/* An upper triangle of order n is a lower one read backwards. This is its own inverse. */
static inline int64_t as_lower(enum uplo uplo, int64_t n, int64_t index)
{
    return uplo == UPLO_UPPER ? n - 1 - index : index;
}

/* Which elements of a tile are in its matrix's region: the rows of column j down to row j + edge,
 * or from there on. */
struct tile_mask {
    enum uplo uplo;
    int64_t edge;
};

/* Of the tile from row `top` and column `left`. */
static inline struct tile_mask region_mask(struct region a, int64_t top, int64_t left)
{
    const int64_t inwards = a.diag != DIAG_UNIT ? 0 : a.uplo == UPLO_UPPER ? -1 : 1;
    const struct tile_mask mask = {a.uplo, left - top + inwards};
    return mask;
}

static inline struct tile_mask mask_transposed(struct tile_mask mask)
{
    const struct tile_mask transposed = {uplo_transposed(mask.uplo), -mask.edge};
    return transposed;
}

static inline struct range mask_rows(struct tile_mask mask, struct view tile, int64_t col)
{
    const struct region shifted = {tile, mask.uplo, DIAG_NON_UNIT};
    const struct range all = {0, tile.rows};
    return region_rows(shifted, col + mask.edge, all);
}

/* Its part of a column. */
static inline struct view region_column(struct region a, int64_t col)
{
    const struct range all = {0, a.view.rows}, rows = region_rows(a, col, all);
    return view_rows(view_cols(a.view, col, col + 1), rows.begin, rows.end);
}
#endif
