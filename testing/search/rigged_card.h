#ifndef LUGE_TESTING_SEARCH_RIGGED_CARD_H
#define LUGE_TESTING_SEARCH_RIGGED_CARD_H

/* The workbench's checks, on a host device whose kernels cut corners under some shapes. */
void test_rigged_card(void);
#endif
