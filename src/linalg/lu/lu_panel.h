/* The second level of blocking: LU of one panel, as narrow leaves with updates in between. */
#ifndef LUGE_LINALG_LU_LU_PANEL_H
#define LUGE_LINALG_LU_LU_PANEL_H
#include "linalg/sweep.h"

/* Factors the origin's copy from the diagonal down, and sends the pivots to every device. `beside`
 * is how many elements the devices update meanwhile. */
void factor_panel(const struct sweep *, const struct step *, double beside);

/* Waits until the workspace has the pivots and info of all the panels so far. */
void await_pivots(struct workspace *);

/* Right-looking update of swapped columns A by factored columns L, which start at the same row. */
void eliminate_downwards(const struct sweep *, int d, struct view a, struct view l);
#endif
