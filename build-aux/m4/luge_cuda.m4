# LUGE_FIND_CUDA sets NVCC, CUDA_GENCODE, CUDA_CPPFLAGS, CUDA_LIBS, CUDA_RPATH, CUSOLVER_NEEDS and
# the conditional WITH_CUDA. It runs no kernel, so it works on a node without a GPU.
AC_DEFUN([LUGE_FIND_CUDA], [
AC_ARG_WITH([cuda],
  [AS_HELP_STRING([--with-cuda@<:@=DIR@:>@], [the CUDA Toolkit @<:@used if found@:>@])],
  [], [with_cuda=check])
AC_ARG_WITH([cuda-arch],
  [AS_HELP_STRING([--with-cuda-arch=LIST],
    [compute capabilities, oldest first; newer cards compile the last
     @<:@those of 80,90,100,120 that nvcc knows@:>@])])
AC_ARG_VAR([NVCC], [CUDA compiler])
AC_ARG_VAR([NVCCFLAGS], [CUDA compiler flags])
: "${NVCCFLAGS=-O2}"

luge_has_cuda=no
AS_IF([test "$with_cuda" != no], [
  AS_CASE([$with_cuda],
    [yes|check], [luge_nvcc_path=$PATH:/usr/local/cuda/bin],
    [luge_nvcc_path=$with_cuda/bin:$with_cuda/compilers/bin])
  AC_PATH_PROG([NVCC], [nvcc], [], [$luge_nvcc_path])
  AS_IF([test -n "$NVCC"], [_LUGE_TRY_CUDA])
  AS_CASE([$luge_has_cuda,$with_cuda],
    [yes,*], [AC_DEFINE([LUGE_WITH_CUDA], [1], [Build the CUDA back end.])],
    [no,check], [AC_MSG_WARN([no usable CUDA Toolkit: this build cannot use a GPU])],
    [AC_MSG_ERROR([the CUDA Toolkit (12 or later) is missing or unusable: see config.log])])])
AM_CONDITIONAL([WITH_CUDA], [test "$luge_has_cuda" = yes])
])

AC_DEFUN([_LUGE_TRY_CUDA], [
# The HPC SDK's nvcc only starts the real one, which names its Toolkit.
luge_cuda_top=$($NVCC --dryrun -E -x cu /dev/null 2>&1 | sed -n 's/^#\$ TOP=//p')
luge_cuda_top=$(realpath -m "${luge_cuda_top:-${NVCC%/bin/*}}")
# conda keeps the headers and libraries only under targets/.
for luge_cuda_home in "${NVCC%/bin/*}" "${NVCC%/bin/*}"/targets/* "$luge_cuda_top"; do
  test -f "$luge_cuda_home/include/cuda_runtime_api.h" && break
done
luge_cuda_lib=$luge_cuda_home/lib64
test -f "$luge_cuda_lib/libcudart_static.a" || luge_cuda_lib=$luge_cuda_home/lib
: "${with_cuda_arch=80,90$($NVCC --list-gpu-code | sed -En 's/^sm_(100|120)$/,\1/p' | tr -d '\n')}"
for luge_arch in $(echo "$with_cuda_arch" | tr , ' '); do
  AS_VAR_APPEND([CUDA_GENCODE], [" -gencode=arch=compute_$luge_arch,code=sm_$luge_arch"])
done
AS_VAR_APPEND([CUDA_GENCODE], [" -gencode=arch=compute_$luge_arch,code=compute_$luge_arch"])
AC_SUBST([CUDA_GENCODE])
# -isystem /usr/include would break the compiler's own search order.
test "$luge_cuda_home" = /usr || CUDA_CPPFLAGS="-isystem $luge_cuda_home/include"
AC_SUBST([CUDA_CPPFLAGS])
# That SDK has cuBLAS and cuSOLVER in math_libs/VERSION, beside cuda/VERSION.
luge_cuda_math=${luge_cuda_top%/*/*}/math_libs/${luge_cuda_top##*/}
AS_IF([test -f "$luge_cuda_math/include/cublas_v2.h"], [
  CUDA_CPPFLAGS="$CUDA_CPPFLAGS -isystem $luge_cuda_math/include"
  luge_math_libs="-L$luge_cuda_math/lib64 " luge_math_rpath=" -R$luge_cuda_math/lib64"
  # cuSOLVER looks for nvJitLink only in its own folder, so the program must load it.
  AC_SUBST([CUSOLVER_NEEDS], [-Wl,--push-state,--no-as-needed,-lnvJitLink,--pop-state])])
# A static runtime shares no state with a program that uses CUDA itself.
AC_SUBST([CUDA_LIBS], ["$luge_math_libs-L$luge_cuda_lib -lcudart_static -ldl -lrt -lpthread"])
AC_SUBST([CUDA_RPATH], ["-R$luge_cuda_lib$luge_math_rpath"])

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
AS_IF([$NVCC $CUDA_CPPFLAGS $CUDA_GENCODE $NVCCFLAGS \
         -Xcompiler=-fPIC,-fno-exceptions,-fno-threadsafe-statics \
         -c conftest_kernel.cu >&AS_MESSAGE_LOG_FD 2>&1],
  [AC_LINK_IFELSE([AC_LANG_CALL([], [launch_probe])], [luge_has_cuda=yes])])
LIBS=$luge_libs
rm -f conftest_kernel.*
AC_MSG_RESULT([$luge_has_cuda])
])
