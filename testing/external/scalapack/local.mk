check_PROGRAMS += %D%/client
%C%_client_LDADD = src/libbase.la -lm
%C%_client_LDFLAGS = -export-dynamic

check_PROGRAMS += %D%/probe_test
TESTS += %D%/probe_test
%C%_probe_test_SOURCES = %D%/probe_test.c src/front/scalapack/probe.c
%C%_probe_test_CPPFLAGS = $(AM_CPPFLAGS)
%C%_probe_test_LDADD = testing/libtap.la src/libdense.la src/libbase.la -lm

check_LTLIBRARIES += %D%/libcusolverMp.la
%C%_libcusolverMp_la_SOURCES = %D%/cusolvermp.c
%C%_libcusolverMp_la_LIBADD = src/libbase.la
%C%_libcusolverMp_la_LDFLAGS = -rpath $(abs_builddir)/%D%/.libs

TESTS += %D%/cusolvermp.sh %D%/layouts.sh %D%/testers.sh
EXTRA_DIST += %D%/common.sh %D%/cusolvermp.sh %D%/layouts.sh %D%/testers.sh
