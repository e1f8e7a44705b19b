/* Apart from quota_test.c, as the front and the engine each have a struct machine. */
#ifndef LUGE_TESTING_INTERPOSE_HOSTS_ASSUMED_H
#define LUGE_TESTING_INTERPOSE_HOSTS_ASSUMED_H

/* Those that the offload decision and the loop over batches count on. */
int assumed_cores(void);
#endif
