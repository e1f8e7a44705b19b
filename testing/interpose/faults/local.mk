## Faults around luge, met through libluge.so. The scripts use the client of testing/interpose/front/.
fault_scripts = %D%/installation.sh %D%/outputs.sh %D%/setuid.sh %D%/shortages.sh %D%/guest.sh \
	%D%/paths.sh %D%/recovery.sh
TESTS += $(fault_scripts)
EXTRA_DIST += $(fault_scripts) %D%/common.sh %D%/.clang-tidy

fault_tests = %D%/descriptors_test %D%/thread_limit_test
check_PROGRAMS += $(fault_tests) %D%/host
TESTS += $(fault_tests)
%C%_descriptors_test_LDADD = testing/libtap.la src/libbase.la
%C%_thread_limit_test_LDADD = $(engine_test_libs)
%C%_thread_limit_test_LDFLAGS = $(engine_test_flags) -Wl,--wrap=quota_limit
%C%_host_LDFLAGS = -export-dynamic

fault_shared = -avoid-version -rpath $(abs_builddir)/%D%/.libs
check_LTLIBRARIES += %D%/libbig_tls.la %D%/libold_hwloc.la %D%/libscipy_openblas64_.la \
	%D%/libmkl_intel_lp64.la %D%/libblis.la
%C%_libbig_tls_la_SOURCES = %D%/big_tls.c
%C%_libbig_tls_la_LDFLAGS = $(fault_shared)
%C%_libold_hwloc_la_SOURCES = %D%/old_hwloc.c
%C%_libold_hwloc_la_LDFLAGS = $(fault_shared)
%C%_libscipy_openblas64__la_SOURCES = %D%/mock_blas.c
%C%_libscipy_openblas64__la_CPPFLAGS = -DGET_THREADS=scipy_openblas_get_num_threads64_ \
	-DGET_THREADING=scipy_openblas_get_parallel64_
%C%_libscipy_openblas64__la_LDFLAGS = $(fault_shared)
%C%_libmkl_intel_lp64_la_SOURCES = %D%/mock_blas.c
%C%_libmkl_intel_lp64_la_CPPFLAGS = -DGET_THREADS=MKL_Get_Max_Threads
%C%_libmkl_intel_lp64_la_LDFLAGS = $(fault_shared)
%C%_libblis_la_SOURCES = %D%/mock_blas.c
%C%_libblis_la_CPPFLAGS = -DGET_THREADS=bli_thread_get_num_threads
%C%_libblis_la_LDFLAGS = $(fault_shared)

check_LTLIBRARIES += %D%/libshortage.la
%C%_libshortage_la_SOURCES = %D%/shortage.c
%C%_libshortage_la_LDFLAGS = $(fault_shared)

## Linked with the archive itself, of which libtool would take every object.
check_LTLIBRARIES += %D%/host_engine.la
%C%_host_engine_la_SOURCES = src/engine/engine.c %D%/without_cuda.c
%C%_host_engine_la_CPPFLAGS = $(AM_CPPFLAGS)
%C%_host_engine_la_LIBADD = $(HWLOC_LIBS) -lm
%C%_host_engine_la_DEPENDENCIES = src/libengine.la
%C%_host_engine_la_LDFLAGS = -module -avoid-version -rpath $(abs_builddir) -Wl,-z,nodelete \
	-Wl,-z,defs -Wl,src/.libs/libengine.a,-lhwloc,-lm

check_LTLIBRARIES += %D%/failing_engine.la
%C%_failing_engine_la_SOURCES = $(%C%_host_engine_la_SOURCES) %D%/failing_device.c
%C%_failing_engine_la_CPPFLAGS = $(AM_CPPFLAGS)
%C%_failing_engine_la_LIBADD = $(%C%_host_engine_la_LIBADD)
%C%_failing_engine_la_DEPENDENCIES = src/libengine.la
%C%_failing_engine_la_LDFLAGS = $(%C%_host_engine_la_LDFLAGS) -Wl,--wrap=host_backend_seed

## A setuid program ignores LD_PRELOAD, and libtool's wrapper script.
check_PROGRAMS += %D%/linked_client
%C%_linked_client_SOURCES = $(testing_interpose_front_client_SOURCES)
%C%_linked_client_LDADD = $(testing_interpose_front_client_LDADD) libluge.la
%C%_linked_client_LDFLAGS = -no-install -Wl,--undefined=luge_version -Wl,--no-as-needed

if WITH_CUDA
check_PROGRAMS += %D%/full_card_test
TESTS += %D%/full_card_test
%C%_full_card_test_LDADD = $(harness_libs)
%C%_full_card_test_LDFLAGS = $(harness_flags)
endif
