/* A plug-in whose function the compiler turns into a jump. */
void dgetrf_(void *m, void *n, void *a, void *lda, void *ipiv, void *info);
void plugin_getrf(void *m, void *n, void *a, void *lda, void *ipiv, void *info);

void plugin_getrf(void *m, void *n, void *a, void *lda, void *ipiv, void *info)
{
    dgetrf_(m, n, a, lda, ipiv, info);
}
