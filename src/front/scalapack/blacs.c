#include "front/scalapack/blacs.h"

#include "os/objects.h"

/* Scalars are passed as 64 bits, whose lower half comes first, so they suit either width. */
#define INTEGER(value) (&(int64_t){value})

typedef int32_t fortran_routine(void *, void *, void *, void *, void *, void *, void *, void *,
                                void *, void *, void *, void *, void *, void *);

/* A routine ignores the words beyond its own. */
static int32_t invoke(void *function, void *const x[SCALAPACK_WORDS])
{
    return ((fortran_routine *)function)(x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7], x[8], x[9],
                                         x[10], x[11], x[12], x[13]);
}
#define INVOKE(function, ...) invoke(function, (void *[SCALAPACK_WORDS]){__VA_ARGS__})

static bool is_luges(const struct link_map *object)
{
    return object_imports(object, "luge_private_scalapack");
}

/* What comes before luge's own name has had the call already. */
static const struct link_map *definer_in(const struct link_map *scope_of, const char *name)
{
    const struct link_map *scope[SCOPE_SIZE], *found = NULL;
    for (int i = object_scope(scope_of, scope); i-- > 0;) {
        if (!object_function(scope[i], name))
            continue;
        if (is_luges(scope[i]) && found)
            break;
        found = is_luges(scope[i]) ? NULL : scope[i];
    }
    return found;
}

/* In the order in which the loader looks; but after a tail call, `user` may be the wrong object. */
static const struct link_map *definer(const struct link_map *user, const char *name)
{
    const struct link_map *found = definer_in(NULL, name);
    found = found || !user ? found : definer_in(user, name);
    for (const struct link_map *other = object_first(); other && !found; other = other->l_next)
        if (!object_is_initial(other) && object_function(other, name) && !is_luges(other))
            found = other;
    return found;
}

struct search {
    const char *name;
    const void *call_site;
    struct scalapack found;
};

static void search_objects(void *context)
{
    static const char *const names[BLACS_COUNT] = {"numroc_",  "blacs_gridinfo_", "dgamx2d_",
                                                   "dgsum2d_", "sgesd2d_",        "sgerv2d_"};
    struct search *search = context;
    const struct link_map *library = definer(object_at(search->call_site), search->name);
    if (!library)
        return;
    struct scalapack *found = &search->found;
    *found = (struct scalapack){object_function(library, search->name), library->l_name,
                                .has_blacs = true, .width = WIDTH_32};
    for (int i = 0; i < BLACS_COUNT; i++) {
        const struct link_map *object = definer(library, names[i]);
        found->blacs[i] = object ? object_function(object, names[i]) : NULL;
        found->has_blacs &= object != NULL;
    }
}

struct scalapack scalapack_find(const char *name, const void *call_site)
{
    struct search search = {name, call_site, {.width = WIDTH_32}};
    objects_visit(search_objects, &search);
    if (search.found.has_blacs) { /* half of 2^32 rows, or of none if only 32 bits are read */
        const int32_t rows = INVOKE(search.found.blacs[BLACS_NUMROC], INTEGER(INT64_C(1) << 32),
                                    INTEGER(1), INTEGER(0), INTEGER(0), INTEGER(2));
        search.found.width = rows == 0 ? WIDTH_32 : WIDTH_64;
    }
    return search.found;
}

void scalapack_call(const struct scalapack *library, void *const word[SCALAPACK_WORDS])
{
    invoke(library->function, word);
}

struct grid grid_of(const struct scalapack *library, int64_t context)
{
    int64_t rows = 0, cols = 0, row = 0, col = 0;
    INVOKE(library->blacs[BLACS_GRIDINFO], &context, &rows, &cols, &row, &col);
    struct grid grid = {library, context, (int32_t)rows, .cols = (int32_t)cols};
    if (grid.rows > 0 && (int32_t)row >= 0) {
        grid.ranks = grid.rows * grid.cols;
        grid.rank = (int32_t)row * grid.cols + (int32_t)col;
    }
    return grid;
}

void grid_max(const struct grid *grid, double *values, int64_t count)
{
    int64_t none = -1; /* for no locations, and for every rank as the destination */
    INVOKE(grid->library->blacs[BLACS_MAX], INTEGER(grid->context), "All", " ", &count, INTEGER(1),
           values, &count, &none, &none, &none, &none, &none);
}

void grid_sum(const struct grid *grid, double *values, int64_t count)
{
    int64_t every = -1;
    INVOKE(grid->library->blacs[BLACS_SUM], INTEGER(grid->context), "All", " ", &count, INTEGER(1),
           values, &count, &every, &every);
}

static void move(const struct grid *grid, enum blacs_routine routine, int rank, void *data,
                 int64_t floats)
{
    if (floats > 0)
        INVOKE(grid->library->blacs[routine], INTEGER(grid->context), &floats, INTEGER(1), data,
               &floats, INTEGER(rank / grid->cols), INTEGER(rank % grid->cols));
}

void grid_send(const struct grid *grid, int rank, const char *data, int64_t bytes)
{
    move(grid, BLACS_SEND, rank, (char *)data, bytes / (int64_t)sizeof(float));
}

void grid_receive(const struct grid *grid, int rank, char *data, int64_t bytes)
{
    move(grid, BLACS_RECEIVE, rank, data, bytes / (int64_t)sizeof(float));
}
