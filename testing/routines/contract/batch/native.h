/* The calls of luge.h's batch routines, and of ?getc2 on a single matrix. */
#ifndef LUGE_TESTING_ROUTINES_CONTRACT_BATCH_NATIVE_H
#define LUGE_TESTING_ROUTINES_CONTRACT_BATCH_NATIVE_H
#include "luge.h"
#include "testing/routines/contract/batch/house.h"

/* Each returns 0 or an error. */
typedef int batch_entry(luge_context *context, const struct batch_arguments *arguments);

batch_entry enter_batch;

/* luge_?getc2 and ?getc2_, for one member whose INFO and table the CPU can reach. */
batch_entry enter_native_getc2, enter_lapack_getc2;
#endif
