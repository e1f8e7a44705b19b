/* A plug-in with a LAPACK of its own, like one of Python's modules. It is built twice. */
void dgetrf_(const int *m, const int *n, double *a, const int *lda, int *ipiv, int *info);
__attribute__((visibility("default"))) int plugin_factor(void);

/* The matrix has a zero second column, so the right INFO is 2. */
int plugin_factor(void)
{
    const int two = 2;
    double a[] = {1, 2, 0, 0};
    int ipiv[2], info = -99;
    dgetrf_(&two, &two, a, &two, ipiv, &info);
    return info;
}
