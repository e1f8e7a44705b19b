/* The search among the generated GEMMs. */
#ifndef LUGE_TOOLS_MEASURE_GEMM_SEARCH_H
#define LUGE_TOOLS_MEASURE_GEMM_SEARCH_H
#include "tools/measure/kernel_measure.h"

/* Stands for the largest class of products. */
enum { LARGE_GEMM_ORDER = 12288 };

/* A product that is timed with whatever `design` holds, which is then the search's parameter. */
struct timed_kernel timed_gemm(struct kernel_timer *, int64_t order, int64_t depth,
                               const struct gemm_design *);

/* Its candidates are the designs that the device allows; `pruned` gets the number of the others. */
struct parameter_search *gemm_search(struct timed_kernel *, struct gemm_design *parameter,
                                     int *pruned);

/* For a search that knows nothing yet. Of 250 designs or more it tries under a tenth. */
struct rules gemm_rules(const struct parameter_search *, double deadline);

/* Times two candidates in turn, each for long enough that the GPU's clock settles. */
void gemm_retime(struct parameter_search *, struct timed_kernel *, int one, int other,
                 double seconds[2]);
#endif
