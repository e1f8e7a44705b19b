/* The search among the generated GEMMs. */
#ifndef LUGE_TOOLS_TUNE_GEMM_QUEST_H
#define LUGE_TOOLS_TUNE_GEMM_QUEST_H
#include "tools/tune/kernel_gauge.h"

/* Stands for the largest class of products. */
enum { LARGE_GEMM_ORDER = 12288 };

/* The trial is for the product, and is to have the design as its parameter. */
struct kernel_trial gemm_trial(struct kernel_timer *, int64_t order, int64_t depth,
                               const struct gemm_design *);

/* Its candidates are the designs that the device allows; `pruned` gets the number of the others. */
struct quest *gemm_quest(struct kernel_trial *, struct gemm_design *parameter, int *pruned);

/* For a search that knows nothing yet. Of 250 designs or more it tries under a tenth. */
struct rules gemm_rules(const struct quest *, double deadline);

/* Times two candidates in turn, each for long enough that the GPU's clock settles. */
void gemm_retime(struct quest *, struct kernel_trial *, int one, int other, double seconds[2]);
#endif
