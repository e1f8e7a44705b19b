check_LTLIBRARIES += testing/libtap.la
testing_libtap_la_SOURCES = testing/tap.c testing/tap.h

## Matrices and test ratios. A program that links this also needs src/libbase.la.
check_LTLIBRARIES += testing/libsupport.la
testing_libsupport_la_SOURCES = testing/support/families.c testing/support/families.h \
	testing/support/matrix.c testing/support/matrix.h testing/support/random.h \
	testing/support/ratios.c testing/support/ratios.h testing/support/variables.c \
	testing/support/variables.h testing/support/scratch.c testing/support/scratch.h
testing_libsupport_la_CPPFLAGS = $(AM_CPPFLAGS) $(OPENBLAS_CFLAGS)
testing_libsupport_la_LIBADD = $(OPENBLAS_LIBS) -lm

## The black-box tests. They load libluge.so at run time; harness/library.h says why.
if WITH_LAPACKE
check_LTLIBRARIES += testing/libharness.la
testing_libharness_la_SOURCES = testing/harness/backend.c testing/harness/backend.h \
	testing/harness/call_log.c testing/harness/call_log.h testing/harness/entry.c \
	testing/harness/entry.h testing/harness/expect.c testing/harness/expect.h \
	testing/harness/fence.c testing/harness/fence.h testing/harness/gpu.c testing/harness/gpu.h \
	testing/harness/library.c testing/harness/library.h testing/harness/reference.c \
	testing/harness/reference.h testing/harness/trial.c testing/harness/trial.h
testing_libharness_la_CPPFLAGS = $(AM_CPPFLAGS) $(LAPACKE_CFLAGS)
testing_libharness_la_LIBADD = testing/libsupport.la testing/libtap.la src/libbase.la \
	$(LAPACKE_LIBS)

black_box_tests = testing/harness/self_test testing/contract/contract_test \
	testing/contract/batch_test testing/numerics/accuracy_test testing/numerics/huge_test
check_PROGRAMS += $(black_box_tests)
TESTS += $(black_box_tests)
testing_harness_self_test_LDADD = testing/libharness.la
testing_contract_contract_test_SOURCES = testing/contract/against_lapacke.c \
	testing/contract/arguments.c testing/contract/concurrency.c testing/contract/contract.h \
	testing/contract/contract_test.c testing/contract/dense_inputs.c \
	testing/contract/examples.c testing/contract/examples.h \
	testing/contract/known_answers.c testing/contract/repeatability.c
testing_contract_contract_test_LDADD = testing/libharness.la
testing_contract_batch_test_SOURCES = testing/contract/batch_test.c \
	testing/contract/examples.c testing/contract/batch/attempt.c testing/contract/batch/attempt.h \
	testing/contract/batch/full_pivoting.c testing/contract/batch/house.c \
	testing/contract/batch/house.h testing/contract/batch/isolation.c \
	testing/contract/batch/judge.c testing/contract/batch/judge.h testing/contract/batch/known.c \
	testing/contract/batch/members.c testing/contract/batch/members.h \
	testing/contract/batch/mkl_names.c testing/contract/batch/native.c \
	testing/contract/batch/native.h testing/contract/batch/plain_full.c \
	testing/contract/batch/plain_full.h testing/contract/batch/problem.c \
	testing/contract/batch/problem.h testing/contract/batch/room.c testing/contract/batch/room.h \
	testing/contract/batch/shapes.c testing/contract/batch/suites.h
testing_contract_batch_test_LDADD = testing/libharness.la
testing_numerics_accuracy_test_SOURCES = testing/numerics/accuracy.c testing/numerics/accuracy.h \
	testing/numerics/accuracy_test.c testing/numerics/methods.c testing/numerics/methods.h
testing_numerics_accuracy_test_LDADD = testing/libharness.la
testing_numerics_huge_test_LDADD = testing/libharness.la
if WITH_CUDA
testing_contract_batch_test_SOURCES += testing/contract/batch/streams.c \
	testing/contract/batch/vast.c testing/contract/lodging.c
testing_contract_batch_test_LDADD += $(CUDA_LIBS)
testing_contract_batch_test_LDFLAGS = $(CUDA_RPATH)
black_box_tests += testing/contract/device_memory_test
testing_contract_device_memory_test_SOURCES = testing/contract/device_memory_test.c \
	testing/contract/lodging.c testing/contract/lodging.h testing/numerics/accuracy.c \
	testing/numerics/methods.c
testing_contract_device_memory_test_LDADD = testing/libharness.la $(CUDA_LIBS)
testing_contract_device_memory_test_LDFLAGS = $(CUDA_RPATH)
black_box_tests += testing/contract/cuda_guest_test
testing_contract_cuda_guest_test_SOURCES = testing/contract/cuda_guest_test.c testing/hosts/job.c \
	testing/contract/lodging.c testing/contract/lodging.h testing/numerics/accuracy.c \
	testing/numerics/methods.c
testing_contract_cuda_guest_test_LDADD = testing/libharness.la $(CUDA_LIBS)
testing_contract_cuda_guest_test_LDFLAGS = $(CUDA_RPATH)
endif
else
TESTS += testing/without_lapacke.sh
endif

check_PROGRAMS += testing/harness/find_gpu
testing_harness_find_gpu_SOURCES = testing/harness/find_gpu.c testing/harness/gpu.c
EXTRA_DIST += testing/without_lapacke.sh

## Other projects' suites, run under preload.
TESTS += testing/foreign/lapack.sh testing/foreign/getc2.sh testing/foreign/python.sh
EXTRA_DIST += testing/foreign/common.sh testing/foreign/lapack.sh testing/foreign/python.sh \
	testing/foreign/getc2.sh \
	testing/run_on_gpu.sh

LOG_COMPILER = $(srcdir)/testing/share_card.sh
SH_LOG_COMPILER = $(LOG_COMPILER)
EXTRA_DIST += testing/share_card.sh
