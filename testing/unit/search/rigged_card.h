#ifndef LUGE_TESTING_UNIT_SEARCH_RIGGED_CARD_H
#define LUGE_TESTING_UNIT_SEARCH_RIGGED_CARD_H

/* The kernel timer's checks, on a host device whose kernels cut corners under some shapes. */
void test_rigged_gpu(void);
#endif
