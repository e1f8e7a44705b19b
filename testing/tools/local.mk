tools_test_scripts = testing/tools/batch_test.sh testing/tools/bench_test.sh \
	testing/tools/command_test.sh testing/tools/simulate_test.sh
TESTS += testing/tools/residual_test testing/tools/simulator_test $(tools_test_scripts)
EXTRA_DIST += testing/tools/common.sh $(tools_test_scripts)

check_PROGRAMS += testing/tools/residual_test
testing_tools_residual_test_LDADD = src/tools/libproblem.la src/tools/libcommand.la \
	src/libbase.la testing/libtap.la

check_PROGRAMS += testing/tools/simulator_test
testing_tools_simulator_test_LDADD = src/libengine.la testing/libtap.la
if WITH_CUDA
testing_tools_simulator_test_LDFLAGS = $(CUDA_RPATH)
endif

## -rpath makes libtool build a shared object, though none is installed.
check_LTLIBRARIES += testing/tools/faulty_luge.la
testing_tools_faulty_luge_la_LDFLAGS = -module -avoid-version -rpath $(abs_builddir)
