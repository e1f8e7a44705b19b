/* A BLAS that is quick on small products, and takes a tenth of a second over any other. It leaves C
 * alone. */
#include <unistd.h>

__attribute__((visibility("default"))) void dgemm_(const char *transa, const char *transb,
                                                   const int *m);

void dgemm_(const char *transa, const char *transb, const int *m)
{
    (void)transa;
    (void)transb;
    if (*m > 100)
        usleep(100000);
}
