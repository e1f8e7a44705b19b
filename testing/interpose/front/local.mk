front_unit_tests = %D%/settings_test %D%/offload_test %D%/native_test %D%/native_batch_test \
	%D%/locate_test
%C%_settings_test_LDADD = testing/libtap.la src/libbase.la
%C%_offload_test_LDADD = testing/libtap.la src/libfront.la src/libbase.la
%C%_native_test_LDADD = testing/libtap.la src/libbase.la libluge.la -lm
%C%_native_batch_test_LDADD = $(%C%_native_test_LDADD)
%C%_locate_test_SOURCES = %D%/locate_test.c src/front/locate.c
## Flags of its own keep this locate.o apart from the library's.
%C%_locate_test_CPPFLAGS = $(AM_CPPFLAGS)
%C%_locate_test_LDADD = testing/libtap.la src/libfront.la src/libbase.la libluge.la

front_scripts = %D%/exports.sh %D%/forwarding.sh %D%/failures.sh %D%/log.sh %D%/batches.sh \
	%D%/mkl.sh %D%/getc2.sh %D%/neighbours.sh %D%/decisions.sh
TESTS += $(front_unit_tests) $(front_scripts)
EXTRA_DIST += $(front_scripts) %D%/common.sh %D%/.clang-tidy %D%/neighbours/constructor.c \
	%D%/neighbours/jumper.c %D%/neighbours/profiler.c \
	%D%/neighbours/tail_call.c %D%/neighbours/tail_host.c

## The scripts preload luge and a LAPACK into this program, which links neither.
check_PROGRAMS += $(front_unit_tests) %D%/client
%C%_client_SOURCES = %D%/client.c %D%/client_call.c %D%/client_call.h %D%/client_getc2.c \
	%D%/client_mkl.c %D%/client_native.c %D%/client_problem.c %D%/client_problem.h
%C%_client_LDADD = src/libbase.la -lm
%C%_client_LDFLAGS = -export-dynamic

## libtool makes a shared object only if it is told where that would be installed.
front_shared = -avoid-version -rpath $(abs_builddir)/%D%/.libs
check_LTLIBRARIES += %D%/mock_engine.la %D%/libmock_lapack.la %D%/mock_plugin.la \
	%D%/openblas_plugin.la %D%/libmock_mkl.la %D%/libslow_blas.la %D%/own_names.la
%C%_libslow_blas_la_SOURCES = %D%/slow_blas.c
%C%_libslow_blas_la_LDFLAGS = $(front_shared)
%C%_libmock_mkl_la_SOURCES = %D%/mock_mkl.c
%C%_libmock_mkl_la_LDFLAGS = $(front_shared)
%C%_mock_engine_la_LIBADD = src/libbase.la
%C%_mock_engine_la_LDFLAGS = -module $(front_shared)
%C%_libmock_lapack_la_SOURCES = %D%/mock_lapack.c
%C%_libmock_lapack_la_LIBADD = -lm
%C%_libmock_lapack_la_LDFLAGS = $(front_shared)
%C%_mock_plugin_la_SOURCES = %D%/plugin.c
%C%_mock_plugin_la_LIBADD = %D%/libmock_lapack.la
%C%_mock_plugin_la_LDFLAGS = -module $(front_shared)
%C%_openblas_plugin_la_SOURCES = %D%/plugin.c
%C%_openblas_plugin_la_LIBADD = $(OPENBLAS_LIBS)
%C%_openblas_plugin_la_LDFLAGS = -module $(front_shared)
## Its calls of its own functions must go through the loader, which clang would spare them.
%C%_own_names_la_CFLAGS = $(AM_CFLAGS) -fvisibility=default -fsemantic-interposition
%C%_own_names_la_LDFLAGS = -module $(front_shared)

## In a folder of its own, so that no other test takes it for the driver.
check_LTLIBRARIES += %D%/driver/libcuda.la
%C%_driver_libcuda_la_SOURCES = %D%/mock_cuda.c %D%/mock_cuda.h
%C%_driver_libcuda_la_LDFLAGS = -version-info 1 -rpath $(abs_builddir)/%D%/driver/.libs
EXTRA_%C%_locate_test_DEPENDENCIES = %D%/driver/libcuda.la
