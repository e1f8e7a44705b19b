tools_test_scripts = %D%/batch_test.sh %D%/bench_test.sh %D%/check_test.sh \
	%D%/command_test.sh %D%/simulate_test.sh
TESTS += %D%/residual_test %D%/simulator_test $(tools_test_scripts)
EXTRA_DIST += %D%/common.sh $(tools_test_scripts)

check_PROGRAMS += %D%/residual_test
%C%_residual_test_LDADD = src/tools/libmeasure.la src/tools/libcommand.la src/libbase.la \
	testing/libtap.la

check_PROGRAMS += %D%/simulator_test
%C%_simulator_test_LDADD = src/libengine.la testing/libtap.la
if WITH_CUDA
%C%_simulator_test_LDFLAGS = $(CUDA_RPATH)
endif

## -rpath makes libtool build a shared object, though none is installed.
check_LTLIBRARIES += %D%/faulty_luge.la
%C%_faulty_luge_la_LDFLAGS = -module -avoid-version -rpath $(abs_builddir)

## Built as the engines of testing/interpose/faults/ are.
check_LTLIBRARIES += %D%/faulty_engine.la
%C%_faulty_engine_la_SOURCES = src/engine/engine.c testing/interpose/faults/without_cuda.c \
	%D%/faulty_device.c
%C%_faulty_engine_la_CPPFLAGS = $(AM_CPPFLAGS)
%C%_faulty_engine_la_LIBADD = $(HWLOC_LIBS) -lm
%C%_faulty_engine_la_DEPENDENCIES = src/libengine.la
%C%_faulty_engine_la_LDFLAGS = $(testing_interpose_faults_host_engine_la_LDFLAGS) \
	-Wl,--wrap=host_execute,--wrap=host_backend_open
