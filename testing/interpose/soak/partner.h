/* A second process that runs the same soak on the same GPU. */
#ifndef LUGE_TESTING_INTERPOSE_SOAK_PARTNER_H
#define LUGE_TESTING_INTERPOSE_SOAK_PARTNER_H
#include <stdbool.h>

/* Forks, so it must come before any use of CUDA. True in the new process. */
bool partner_start(void);

/* Returns once the other process has come here as often, or has ended; at once if there is none. */
void partner_meet(void);

/* In the first process, waits for the second and says whether it passed. Otherwise true. */
bool partner_passed(void);
#endif
