# LUGE_FIND_CUDA sets NVCC, CUDA_GENCODE, CUDA_CPPFLAGS, CUDA_LIBS, CUDA_RPATH and the conditional
# WITH_CUDA. It compiles and links but runs nothing, so it works on a node without a GPU.
AC_DEFUN([LUGE_FIND_CUDA], [
AC_ARG_WITH([cuda],
  [AS_HELP_STRING([--with-cuda@<:@=DIR@:>@], [the CUDA Toolkit @<:@used if found@:>@])],
  [], [with_cuda=check])
AC_ARG_WITH([cuda-arch],
  [AS_HELP_STRING([--with-cuda-arch=LIST],
    [compute capabilities, oldest first; newer cards compile the last @<:@80,90@:>@])],
  [], [with_cuda_arch=80,90])
AC_ARG_VAR([NVCC], [CUDA compiler])
AC_ARG_VAR([NVCCFLAGS], [CUDA compiler flags])
: "${NVCCFLAGS=-O2 -lineinfo}"

luge_has_cuda=no
AS_IF([test "$with_cuda" != no], [
  AS_CASE([$with_cuda],
    [yes|check], [luge_nvcc_path=$PATH:/usr/local/cuda/bin],
    [luge_nvcc_path=$with_cuda/bin])
  AC_PATH_PROG([NVCC], [nvcc], [], [$luge_nvcc_path])
  AS_IF([test -n "$NVCC"], [_LUGE_TRY_CUDA])
  AS_CASE([$luge_has_cuda,$with_cuda],
    [yes,*], [AC_DEFINE([LUGE_WITH_CUDA], [1], [Build the CUDA back end.])],
    [no,check], [AC_MSG_WARN([no usable CUDA Toolkit: this build cannot use a GPU])],
    [AC_MSG_ERROR([the CUDA Toolkit (12 or later) is missing or unusable: see config.log])])])
AM_CONDITIONAL([WITH_CUDA], [test "$luge_has_cuda" = yes])
])

AC_DEFUN([_LUGE_TRY_CUDA], [
# conda keeps the headers and libraries only under targets/.
for luge_cuda_home in "${NVCC%/bin/*}" "${NVCC%/bin/*}"/targets/* "${NVCC%/bin/*}"; do
  test -f "$luge_cuda_home/include/cuda_runtime_api.h" && break
done
luge_cuda_lib=$luge_cuda_home/lib64
test -f "$luge_cuda_lib/libcudart_static.a" || luge_cuda_lib=$luge_cuda_home/lib
for luge_arch in $(echo "$with_cuda_arch" | tr , ' '); do
  AS_VAR_APPEND([CUDA_GENCODE], [" -gencode=arch=compute_$luge_arch,code=sm_$luge_arch"])
done
AS_VAR_APPEND([CUDA_GENCODE], [" -gencode=arch=compute_$luge_arch,code=compute_$luge_arch"])
AC_SUBST([CUDA_GENCODE])
# -isystem /usr/include would break the compiler's own search order.
test "$luge_cuda_home" = /usr || CUDA_CPPFLAGS="-isystem $luge_cuda_home/include"
AC_SUBST([CUDA_CPPFLAGS])
# A static runtime shares no state with a program that uses CUDA itself.
AC_SUBST([CUDA_LIBS], ["-L$luge_cuda_lib -lcudart_static -ldl -lrt -lpthread"])
AC_SUBST([CUDA_RPATH], ["-R$luge_cuda_lib"])

AC_MSG_CHECKING([whether $CC links a kernel built by $NVCC])
cat >conftest_kernel.cu <<END
#include <cublas_v2.h>
#include <nvtx3/nvToolsExt.h>
#if __CUDACC_VER_MAJOR__ < 12 || (defined __CUDA_ARCH__ && __CUDA_ARCH__ < 700)
#error luge needs CUDA 12 or later, and compute capabilities from 70 up
#endif
__global__ void probe() {}
extern "C" void launch_probe() { probe<<<1, 1>>>(); }
END
luge_libs=$LIBS
LIBS="conftest_kernel.o $CUDA_LIBS $LIBS"
AS_IF([$NVCC $CUDA_GENCODE $NVCCFLAGS -Xcompiler=-fPIC,-fno-exceptions,-fno-threadsafe-statics \
         -c conftest_kernel.cu >&AS_MESSAGE_LOG_FD 2>&1],
  [AC_LINK_IFELSE([AC_LANG_CALL([], [launch_probe])], [luge_has_cuda=yes])])
LIBS=$luge_libs
rm -f conftest_kernel.*
AC_MSG_RESULT([$luge_has_cuda])
])
