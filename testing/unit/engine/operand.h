/* Matrices on a device, each with a twin on the host where a test does the same by plain loops.
 * Entries are whole numbers, so that nothing rounds and the twins must end up equal. */
#ifndef LUGE_TESTING_UNIT_ENGINE_OPERAND_H
#define LUGE_TESTING_UNIT_ENGINE_OPERAND_H
#include "testing/unit/engine/rig.h"

enum { STAGE_DEVICES = 2, IN_PINNED = STAGE_DEVICES, IN_PAGEABLE, PLACES };

struct mirrored {
    int place; /* a device, IN_PINNED or IN_PAGEABLE */
    struct view actual, expected;
    struct view actual_frame, expected_frame; /* with the padding on all sides, as one column */
};

/* One case's operands, and the memory for them. */
struct stage {
    struct rig *rig;
    const struct scalar *type;
    unsigned layouts;    /* bit i: the i-th matrix made is stored by rows */
    struct queue *queue; /* device 0's compute queue */
    char *memory[PLACES];
    int64_t used[PLACES];
    int operands;
    struct mirrored operand[8];
};

/* Opens the rig with STAGE_DEVICES devices. */
void stage_open(struct stage *, struct rig *);
void stage_close(struct stage *);

/* Forgets the operands, for the next case. */
void stage_clear(struct stage *, const struct scalar *type, unsigned layouts);

/* Raw memory that lasts as long as the operands. */
char *stage_take(struct stage *, int place, int64_t bytes);

/* The expected twin is random, up to `magnitude` in each component. */
struct mirrored stage_matrix(struct stage *, int place, int64_t rows, int64_t cols, int magnitude);

/* A copy on device 0, for what stage->queue does next. */
int32_t *stage_indices(struct stage *, const int32_t *indices, int64_t count);

/* Makes every operand equal to its expected twin. */
void stage_send(struct stage *);

/* Waits for stage->queue, and no other. True if every operand, padding included, then equals its
 * twin, with NaN equal to NaN. */
bool stage_agrees(struct stage *);
#endif
