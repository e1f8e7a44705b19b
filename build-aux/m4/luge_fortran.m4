# LUGE_FIND_FORTRAN sets FC, which is empty if there is no compiler, and the conditional
# WITH_FORTRAN. Only the Fortran module needs one, so libtool is not told of it.
AC_DEFUN([LUGE_FIND_FORTRAN], [
AC_ARG_VAR([FC], [compiler for the Fortran module, or no])
AC_ARG_VAR([FCFLAGS], [Fortran compiler flags])
AC_CHECK_PROGS([FC], [gfortran ifx nvfortran flang])
AS_CASE([$FC], [no|''], [FC=], [
  AC_MSG_CHECKING([whether $FC writes a module file])
  printf 'module conftest\nuse iso_c_binding\nend module\n' >conftest.f90
  AS_IF([$FC $FCFLAGS -c conftest.f90 >&AS_MESSAGE_LOG_FD 2>&1 && test -f conftest.mod],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no, so only the source of the module is installed]); FC=])
  rm -f conftest.*])
AM_CONDITIONAL([WITH_FORTRAN], [test -n "$FC"])
])
