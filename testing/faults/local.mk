## Faults around luge, met through libluge.so. The scripts use the client of testing/front/.
fault_scripts = testing/faults/installation.sh testing/faults/outputs.sh \
	testing/faults/setuid.sh testing/faults/shortages.sh testing/faults/guest.sh \
	testing/faults/paths.sh testing/faults/recovery.sh
TESTS += $(fault_scripts)
EXTRA_DIST += $(fault_scripts) testing/faults/common.sh testing/faults/.clang-tidy

fault_tests = testing/faults/descriptors_test testing/faults/thread_limit_test
check_PROGRAMS += $(fault_tests) testing/faults/host
TESTS += $(fault_tests)
testing_faults_descriptors_test_LDADD = testing/libtap.la src/libbase.la
testing_faults_thread_limit_test_LDADD = $(engine_test_libs)
testing_faults_thread_limit_test_LDFLAGS = $(engine_test_flags) -Wl,--wrap=quota_limit
testing_faults_host_LDFLAGS = -export-dynamic

fault_shared = -avoid-version -rpath $(abs_builddir)/testing/faults/.libs
check_LTLIBRARIES += testing/faults/libbig_tls.la testing/faults/libold_hwloc.la \
	testing/faults/libscipy_openblas64_.la testing/faults/libmkl_intel_lp64.la \
	testing/faults/libblis.la
testing_faults_libbig_tls_la_SOURCES = testing/faults/big_tls.c
testing_faults_libbig_tls_la_LDFLAGS = $(fault_shared)
testing_faults_libold_hwloc_la_SOURCES = testing/faults/old_hwloc.c
testing_faults_libold_hwloc_la_LDFLAGS = $(fault_shared)
testing_faults_libscipy_openblas64__la_SOURCES = testing/faults/mock_blas.c
testing_faults_libscipy_openblas64__la_CPPFLAGS = -DGET_THREADS=scipy_openblas_get_num_threads64_ \
	-DGET_THREADING=scipy_openblas_get_parallel64_
testing_faults_libscipy_openblas64__la_LDFLAGS = $(fault_shared)
testing_faults_libmkl_intel_lp64_la_SOURCES = testing/faults/mock_blas.c
testing_faults_libmkl_intel_lp64_la_CPPFLAGS = -DGET_THREADS=MKL_Get_Max_Threads
testing_faults_libmkl_intel_lp64_la_LDFLAGS = $(fault_shared)
testing_faults_libblis_la_SOURCES = testing/faults/mock_blas.c
testing_faults_libblis_la_CPPFLAGS = -DGET_THREADS=bli_thread_get_num_threads
testing_faults_libblis_la_LDFLAGS = $(fault_shared)

check_LTLIBRARIES += testing/faults/libshortage.la
testing_faults_libshortage_la_SOURCES = testing/faults/shortage.c
testing_faults_libshortage_la_LDFLAGS = $(fault_shared)

## Linked with the archive itself, of which libtool would take every object.
check_LTLIBRARIES += testing/faults/host_engine.la
testing_faults_host_engine_la_SOURCES = src/engine/engine.c testing/faults/without_cuda.c
testing_faults_host_engine_la_CPPFLAGS = $(AM_CPPFLAGS)
testing_faults_host_engine_la_LIBADD = $(HWLOC_LIBS) -lm
testing_faults_host_engine_la_DEPENDENCIES = src/libengine.la
testing_faults_host_engine_la_LDFLAGS = -module -avoid-version -rpath $(abs_builddir) \
	-Wl,-z,nodelete -Wl,-z,defs -Wl,src/.libs/libengine.a,-lhwloc,-lm

check_LTLIBRARIES += testing/faults/failing_engine.la
testing_faults_failing_engine_la_SOURCES = $(testing_faults_host_engine_la_SOURCES) \
	testing/faults/failing_device.c
testing_faults_failing_engine_la_CPPFLAGS = $(AM_CPPFLAGS)
testing_faults_failing_engine_la_LIBADD = $(testing_faults_host_engine_la_LIBADD)
testing_faults_failing_engine_la_DEPENDENCIES = src/libengine.la
testing_faults_failing_engine_la_LDFLAGS = $(testing_faults_host_engine_la_LDFLAGS) \
	-Wl,--wrap=host_backend_seed

## A setuid program ignores LD_PRELOAD, and libtool's wrapper script.
check_PROGRAMS += testing/faults/linked_client
testing_faults_linked_client_SOURCES = $(testing_front_client_SOURCES)
testing_faults_linked_client_LDADD = $(testing_front_client_LDADD) libluge.la
testing_faults_linked_client_LDFLAGS = -no-install -Wl,--undefined=luge_version \
	-Wl,--no-as-needed

if WITH_LAPACKE
if WITH_CUDA
check_PROGRAMS += testing/faults/full_card_test
TESTS += testing/faults/full_card_test
testing_faults_full_card_test_SOURCES = testing/faults/full_card_test.c testing/contract/lodging.c
testing_faults_full_card_test_LDADD = testing/libharness.la $(CUDA_LIBS)
testing_faults_full_card_test_LDFLAGS = $(CUDA_RPATH)
endif
endif
