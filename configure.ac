AC_INIT([luge], [0.1.0])
AC_CONFIG_SRCDIR([include/luge.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([build-aux/m4])
AC_CONFIG_HEADERS([config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects -Wall -Wno-portability -Werror])
AM_SILENT_RULES([yes])

LUGE_FIND_LAYOUT

AC_PROG_CC
AC_PROG_AWK
AM_PROG_AR
LT_INIT([disable-static])
AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([pthread_create], [pthread])

AC_ARG_ENABLE([werror],
  [AS_HELP_STRING([--enable-werror], [treat C and CUDA warnings as errors])])
AM_CONDITIONAL([WERROR], [test "$enable_werror" = yes])

PKG_CHECK_MODULES([HWLOC], [hwloc >= 2.0])
# An hwloc from a module must still be found when that module is not loaded.
PKG_CHECK_VAR([HWLOC_LIBDIR], [hwloc], [libdir])
AS_CASE([$HWLOC_LIBDIR], [''|/usr/lib*|/lib*], [], [AC_SUBST([HWLOC_RPATH], ["-R$HWLOC_LIBDIR"])])
LUGE_FIND_OPENBLAS
LUGE_FIND_CUDA
LUGE_FIND_FORTRAN

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AC_MSG_NOTICE([CUDA back end: $luge_has_cuda; Fortran: ${FC:-none}; OpenBLAS: $OPENBLAS_LIBRARY])
