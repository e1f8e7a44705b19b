/* A plug-in whose function the compiler turns into a jump. */
void dgetrf_(void *m, void *n, void *a, void *lda, void *ipiv, void *info);
void plugin_getrf(void *m, void *n, void *a, void *lda, void *ipiv, void *info);

void plugin_getrf(void *m, void *n, void *a, void *lda, void *ipiv, void *info)
{
#ifdef BY_POINTER
    __typeof__(dgetrf_) *volatile getrf = dgetrf_;
    getrf(m, n, a, lda, ipiv, info);
#else
    dgetrf_(m, n, a, lda, ipiv, info);
#endif
}
