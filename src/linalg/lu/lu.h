/* P A = L U with partial pivoting, for any shape, and solves from the factors. */
#ifndef LUGE_LINALG_LU_LU_H
#define LUGE_LINALG_LU_LU_H
#include "linalg/sweep.h"

/* Sets the workspace's pivots and info, and stores the factors. If A is in core, it may
 * return with work still queued, and the devices go on holding the factors. */
void lu_factor(struct workspace *);

/* The same for A in core, but a singular A is not stored. */
void lu_factor_unless_singular(struct workspace *);

/* Starts loading A, which is in core, and factors its first columns while the rest arrives. That
 * gets their swaps and nothing more. Returns how many block columns were factored. */
int64_t lu_factor_while_loading(struct workspace *);

/* Factors the origin's copy of a panel from the diagonal down, as narrow leaves with updates in
 * between, and sends the pivots to every device. `beside` is how many elements the devices update
 * meanwhile. */
void factor_panel(const struct sweep *, const struct step *, double beside);

/* The same on a lone device, for a panel from its diagonal down, which begins at row `top`. */
void factor_panel_alone(struct workspace *, struct view a, int64_t top);

/* If the plan `factors_alone`: factors the block columns `steps`, and applies them to those of the
 * slab. With `stores`, rows leave as they become final. */
void lu_factor_alone(struct workspace *, struct range slab, struct range steps, bool stores);

/* Once all columns have had the step with these pivots: stores what is due. */
void lu_store_final_rows(struct workspace *, struct range pivots);

/* Waits until the workspace has the pivots and info of all the panels so far. */
void await_pivots(struct workspace *);

/* Right-looking update of swapped columns A by factored columns L, which start at the same row. */
void eliminate_downwards(const struct sweep *, int d, struct view a, struct view l);

/* Its first half. Returns the GEMM that completes it: A22 := A22 - L21 A12. */
struct gemm_operands trsm_block_row(struct queue *, struct view a, struct view l);

/* The factors are on the devices or in the caller's array. B is distributed like A, and goes
 * through the devices in slabs if it must. */
void solve_from_factors(struct workspace *, enum trans);

/* B is known to be the identity, so it is not loaded and its zeros are skipped. */
void solve_for_identity(struct workspace *);

/* In core: factors A from the diagonal block `first` on, and swaps the rows left of it too. */
void lu_factor_trailing(struct workspace *, int64_t first);
#endif
