front_unit_tests = testing/front/settings_test testing/front/offload_test testing/front/native_test
testing_front_settings_test_LDADD = testing/libtap.la src/libbase.la
testing_front_offload_test_LDADD = testing/libtap.la src/libfront.la src/libbase.la
testing_front_native_test_LDADD = testing/libtap.la src/libbase.la libluge.la -lm

front_scripts = testing/front/exports.sh testing/front/forwarding.sh testing/front/failures.sh \
	testing/front/log.sh
TESTS += $(front_unit_tests) $(front_scripts)
EXTRA_DIST += $(front_scripts) testing/front/common.sh testing/front/.clang-tidy

## The scripts preload luge and a LAPACK into this program, which links neither.
check_PROGRAMS += $(front_unit_tests) testing/front/client
testing_front_client_SOURCES = testing/front/client.c testing/front/client_call.c \
	testing/front/client_call.h
testing_front_client_LDADD = src/libbase.la -lm
testing_front_client_LDFLAGS = -export-dynamic

## libtool makes a shared object only if it is told where that would be installed.
front_shared = -avoid-version -rpath $(abs_builddir)/testing/front/.libs
check_LTLIBRARIES += testing/front/mock_engine.la testing/front/libmock_lapack.la \
	testing/front/mock_plugin.la testing/front/openblas_plugin.la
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
