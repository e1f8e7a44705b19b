/* A BLAS that can only tell its threads. The build gives the functions their vendor's names. */
#define EXPORTED __attribute__((visibility("default")))

EXPORTED int mock_threads, mock_threading = 1, mock_openmp_threads;
EXPORTED int GET_THREADS(void), GET_THREADING(void), omp_get_max_threads(void);

int GET_THREADS(void)
{
    return mock_threads;
}

int GET_THREADING(void)
{
    return mock_threading;
}

int omp_get_max_threads(void)
{
    return mock_openmp_threads;
}
