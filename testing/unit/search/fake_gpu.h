#ifndef LUGE_TESTING_UNIT_SEARCH_FAKE_GPU_H
#define LUGE_TESTING_UNIT_SEARCH_FAKE_GPU_H

/* The kernel timer's checks, on a host device whose kernels cut corners under some shapes. */
void test_fake_gpu(void);
#endif
