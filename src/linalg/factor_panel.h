/* The second level of blocking: LU of one panel, as narrow leaves with updates in between. */
#ifndef LUGE_LINALG_FACTOR_PANEL_H
#define LUGE_LINALG_FACTOR_PANEL_H
#include "linalg/sweep.h"

/* Factors the origin's copy from the diagonal down, and sends the pivots to every device. */
void factor_panel(const struct sweep *, const struct step *);

/* Right-looking update of columns A by factored columns L, which start at the same row. */
void apply_factored_columns(struct queue *, struct view a, struct view l, struct swaps);
#endif
