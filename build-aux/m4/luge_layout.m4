# LUGE_FIND_LAYOUT finds the ways between the installed folders, so that the command still finds its
# parts after the tree has been moved. It sets BIN_TO_LIB and LIBEXEC_TO_LIB, and defines
# LUGE_LIB_TO_LIBEXEC.
AC_DEFUN([LUGE_FIND_LAYOUT], [
luge_way_between()
(
  test "$prefix" = NONE && prefix=$ac_default_prefix
  test "$exec_prefix" = NONE && exec_prefix=$prefix
  from=$[1] to=$[2]
  # A folder may be given in terms of exec_prefix, and that in terms of prefix.
  for pass in 1 2; do
    eval "from=\"$from\" to=\"$to\""
  done
  realpath --canonicalize-missing --relative-to="$from" "$to"
)
AC_SUBST([BIN_TO_LIB], [$(luge_way_between "$bindir" "$libdir")])
AC_SUBST([LIBEXEC_TO_LIB], [$(luge_way_between "$libexecdir/$PACKAGE" "$libdir")])
luge_lib_to_libexec=$(luge_way_between "$libdir" "$libexecdir/$PACKAGE")
AC_DEFINE_UNQUOTED([LUGE_LIB_TO_LIBEXEC], ["$luge_lib_to_libexec"],
  [The way from libluge.so's folder to the benchmark's, once installed.])
])
