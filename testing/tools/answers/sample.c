/* inspect.sh builds this in many ways. Whatever runs it leaves a file behind. */
#include <fcntl.h>

void dgetrf_(void);
int work(void);

#ifdef DEFINES
void dgetrf_(void)
{
    creat("DGETRF", 0600);
}
#endif

__attribute__((constructor)) static void leave_trace(void)
{
    creat("has-run", 0600);
}

#ifdef CYTHON
const char imported_module[] = "scipy.linalg.cython_lapack";
#endif

#ifdef CALLS
int work(void)
{
    dgetrf_();
    return 0;
}
#endif

int main(void)
{
    return 0;
}
