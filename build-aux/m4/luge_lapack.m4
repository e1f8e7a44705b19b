# LUGE_FIND_OPENBLAS sets OPENBLAS_LIBRARY, the file that luge loads when a program has no LAPACK
# of its own, and OPENBLAS_LIBS for the programs that link it.
AC_DEFUN([LUGE_FIND_OPENBLAS], [
PKG_CHECK_MODULES([OPENBLAS], [openblas])
AC_ARG_VAR([OPENBLAS_LIBRARY], [OpenBLAS shared library to load at run time])
AS_IF([test -z "$OPENBLAS_LIBRARY"], [
  PKG_CHECK_VAR([OPENBLAS_LIBDIR], [openblas], [libdir])
  OPENBLAS_LIBRARY=${OPENBLAS_LIBDIR%/}/libopenblas.so.0])
AS_IF([test -f "$OPENBLAS_LIBRARY"], [],
  [AC_MSG_ERROR([no file $OPENBLAS_LIBRARY: set OPENBLAS_LIBRARY to OpenBLAS's shared library])])
AC_DEFINE_UNQUOTED([LUGE_OPENBLAS], ["$OPENBLAS_LIBRARY"], [The LAPACK of last resort.])
])
