# LUGE_FIND_LAYOUT checks the installed folders and finds the ways between them, so that the command
# still finds its parts after the tree has been moved. It sets modulefilesdir, BIN_TO_LIB and
# LIBEXEC_TO_LIB, and defines LUGE_LIB_TO_LIBEXEC.
AC_DEFUN([LUGE_FIND_LAYOUT], [
AS_IF([test -n "$PREFIX" && test "$prefix" = NONE],
  [AC_MSG_ERROR([PREFIX is set, but configure takes it as an option: --prefix=$PREFIX])])
AC_ARG_WITH([modulefilesdir],
  [AS_HELP_STRING([--with-modulefilesdir=DIR],
    [for Environment Modules and Lmod @<:@DATADIR/modulefiles@:>@])],
  [], [with_modulefilesdir='${datadir}/modulefiles'])
AC_SUBST([modulefilesdir], [$with_modulefilesdir])

luge_expand()
(
  test "$prefix" = NONE && prefix=$ac_default_prefix
  test "$exec_prefix" = NONE && exec_prefix=$prefix
  folder=$[1]
  # A folder may be given in terms of another, and that in terms of a third.
  for pass in 1 2 3; do
    eval "folder=\"$folder\""
  done
  AS_ECHO(["$folder"])
)
luge_way_between()
{
  realpath --canonicalize-missing --relative-to="$(luge_expand "$[1]")" "$(luge_expand "$[2]")"
}
for luge_folder in "$bindir" "$libdir" "$libexecdir" "$includedir" "$datadir" "$modulefilesdir"; do
  $SHELL "$srcdir/build-aux/check_folders.sh" "$(luge_expand "$luge_folder")" || AS_EXIT([1])
done
AC_SUBST([BIN_TO_LIB], [$(luge_way_between "$bindir" "$libdir")])
AC_SUBST([LIBEXEC_TO_LIB], [$(luge_way_between "$libexecdir/$PACKAGE" "$libdir")])
luge_lib_to_libexec=$(luge_way_between "$libdir" "$libexecdir/$PACKAGE")
AC_DEFINE_UNQUOTED([LUGE_LIB_TO_LIBEXEC], ["$luge_lib_to_libexec"],
  [The way from libluge.so's folder to the benchmark's, once installed.])
])
