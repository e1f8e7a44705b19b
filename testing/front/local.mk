front_unit_tests = testing/front/settings_test testing/front/offload_test testing/front/native_test \
	testing/front/native_batch_test testing/front/locate_test
testing_front_settings_test_LDADD = testing/libtap.la src/libbase.la
testing_front_offload_test_LDADD = testing/libtap.la src/libfront.la src/libbase.la
testing_front_native_test_LDADD = testing/libtap.la src/libbase.la libluge.la -lm
testing_front_native_batch_test_LDADD = $(testing_front_native_test_LDADD)
testing_front_locate_test_SOURCES = testing/front/locate_test.c src/front/locate.c
## Flags of its own keep this locate.o apart from the library's.
testing_front_locate_test_CPPFLAGS = $(AM_CPPFLAGS)
testing_front_locate_test_LDADD = testing/libtap.la src/libfront.la src/libbase.la libluge.la

front_scripts = testing/front/exports.sh testing/front/forwarding.sh testing/front/failures.sh \
	testing/front/log.sh testing/front/batches.sh testing/front/mkl.sh testing/front/getc2.sh \
	testing/front/neighbours.sh
TESTS += $(front_unit_tests) $(front_scripts)
EXTRA_DIST += $(front_scripts) testing/front/common.sh testing/front/.clang-tidy \
	testing/front/neighbours/constructor.c testing/front/neighbours/jumper.c \
	testing/front/neighbours/own_names.c testing/front/neighbours/profiler.c \
	testing/front/neighbours/tail_call.c testing/front/neighbours/tail_host.c

## The scripts preload luge and a LAPACK into this program, which links neither.
check_PROGRAMS += $(front_unit_tests) testing/front/client
testing_front_client_SOURCES = testing/front/client.c testing/front/client_call.c \
	testing/front/client_call.h testing/front/client_getc2.c testing/front/client_mkl.c \
	testing/front/client_native.c testing/front/client_problem.c testing/front/client_problem.h
testing_front_client_LDADD = src/libbase.la -lm
testing_front_client_LDFLAGS = -export-dynamic

## libtool makes a shared object only if it is told where that would be installed.
front_shared = -avoid-version -rpath $(abs_builddir)/testing/front/.libs
check_LTLIBRARIES += testing/front/mock_engine.la testing/front/libmock_lapack.la \
	testing/front/mock_plugin.la testing/front/openblas_plugin.la testing/front/libmock_mkl.la
testing_front_libmock_mkl_la_SOURCES = testing/front/mock_mkl.c
testing_front_libmock_mkl_la_LDFLAGS = $(front_shared)
testing_front_mock_engine_la_LIBADD = src/libbase.la
testing_front_mock_engine_la_LDFLAGS = -module $(front_shared)
testing_front_libmock_lapack_la_SOURCES = testing/front/mock_lapack.c
testing_front_libmock_lapack_la_LIBADD = -lm
testing_front_libmock_lapack_la_LDFLAGS = $(front_shared)
testing_front_mock_plugin_la_SOURCES = testing/front/plugin.c
testing_front_mock_plugin_la_LIBADD = testing/front/libmock_lapack.la
testing_front_mock_plugin_la_LDFLAGS = -module $(front_shared)
testing_front_openblas_plugin_la_SOURCES = testing/front/plugin.c
testing_front_openblas_plugin_la_LIBADD = $(OPENBLAS_LIBS)
testing_front_openblas_plugin_la_LDFLAGS = -module $(front_shared)

## In a folder of its own, so that no other test takes it for the driver.
check_LTLIBRARIES += testing/front/driver/libcuda.la
testing_front_driver_libcuda_la_SOURCES = testing/front/mock_cuda.c testing/front/mock_cuda.h
testing_front_driver_libcuda_la_LDFLAGS = -version-info 1 \
	-rpath $(abs_builddir)/testing/front/driver/.libs
EXTRA_testing_front_locate_test_DEPENDENCIES = testing/front/driver/libcuda.la
