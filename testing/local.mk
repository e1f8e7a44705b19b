check_LTLIBRARIES += testing/libtap.la
testing_libtap_la_SOURCES = testing/support/tap.c testing/support/tap.h

## Matrices and test ratios. A program that links this also needs src/libbase.la.
check_LTLIBRARIES += testing/libsupport.la
testing_libsupport_la_SOURCES = testing/support/families.c testing/support/families.h \
	testing/support/matrix.c testing/support/matrix.h testing/support/random.h \
	testing/support/ratios.c testing/support/ratios.h testing/support/variables.c \
	testing/support/variables.h testing/support/scratch.c testing/support/scratch.h
testing_libsupport_la_CPPFLAGS = $(AM_CPPFLAGS) $(OPENBLAS_CFLAGS)
testing_libsupport_la_LIBADD = $(OPENBLAS_LIBS) -lm

## The black-box tests. They load libluge.so at run time; support/library.h says why.
if WITH_LAPACKE
check_LTLIBRARIES += testing/libharness.la
testing_libharness_la_SOURCES = testing/support/backend.c testing/support/backend.h \
	testing/support/call_log.c testing/support/call_log.h testing/support/entry.c \
	testing/support/entry.h testing/support/expect.c testing/support/expect.h \
	testing/support/guard_pages.c testing/support/guard_pages.h testing/support/gpu.c \
	testing/support/gpu.h testing/support/library.c testing/support/library.h \
	testing/support/reference.c testing/support/reference.h testing/support/trial.c \
	testing/support/trial.h
testing_libharness_la_CPPFLAGS = $(AM_CPPFLAGS) $(LAPACKE_CFLAGS)
testing_libharness_la_LIBADD = testing/libsupport.la testing/libtap.la src/libbase.la \
	$(LAPACKE_LIBS)

black_box_tests = testing/support/self_test testing/routines/contract/contract_test \
	testing/routines/contract/batch_test testing/routines/numerics/accuracy_test \
	testing/routines/numerics/huge_test
check_PROGRAMS += $(black_box_tests)
TESTS += $(black_box_tests)
testing_support_self_test_LDADD = testing/libharness.la
testing_routines_contract_contract_test_SOURCES = testing/routines/contract/against_lapacke.c \
	testing/routines/contract/arguments.c testing/routines/contract/concurrency.c \
	testing/routines/contract/contract.h testing/routines/contract/contract_test.c \
	testing/routines/contract/dense_inputs.c testing/routines/contract/examples.c \
	testing/routines/contract/examples.h testing/routines/contract/known_answers.c \
	testing/routines/contract/repeatability.c
testing_routines_contract_contract_test_LDADD = testing/libharness.la
testing_routines_contract_batch_test_SOURCES = testing/routines/contract/batch_test.c \
	testing/routines/contract/examples.c testing/routines/contract/batch/attempt.c \
	testing/routines/contract/batch/attempt.h testing/routines/contract/batch/full_pivoting.c \
	testing/routines/contract/batch/house.c testing/routines/contract/batch/house.h \
	testing/routines/contract/batch/isolation.c testing/routines/contract/batch/judge.c \
	testing/routines/contract/batch/judge.h testing/routines/contract/batch/known.c \
	testing/routines/contract/batch/members.c testing/routines/contract/batch/members.h \
	testing/routines/contract/batch/mkl_names.c testing/routines/contract/batch/native.c \
	testing/routines/contract/batch/native.h testing/routines/contract/batch/plain_full.c \
	testing/routines/contract/batch/plain_full.h testing/routines/contract/batch/problem.c \
	testing/routines/contract/batch/problem.h testing/routines/contract/batch/room.c \
	testing/routines/contract/batch/room.h testing/routines/contract/batch/shapes.c \
	testing/routines/contract/batch/suites.h
testing_routines_contract_batch_test_LDADD = testing/libharness.la
testing_routines_numerics_accuracy_test_SOURCES = testing/routines/numerics/accuracy.c \
	testing/routines/numerics/accuracy.h testing/routines/numerics/accuracy_test.c \
	testing/routines/numerics/methods.c testing/routines/numerics/methods.h
testing_routines_numerics_accuracy_test_LDADD = testing/libharness.la
testing_routines_numerics_huge_test_LDADD = testing/libharness.la
if WITH_CUDA
testing_routines_contract_batch_test_SOURCES += testing/routines/contract/batch/streams.c \
	testing/routines/contract/batch/vast.c testing/routines/contract/lodging.c
testing_routines_contract_batch_test_LDADD += $(CUDA_LIBS)
testing_routines_contract_batch_test_LDFLAGS = $(CUDA_RPATH)
black_box_tests += testing/routines/contract/device_memory_test
testing_routines_contract_device_memory_test_SOURCES = \
	testing/routines/contract/device_memory_test.c testing/routines/contract/lodging.c \
	testing/routines/contract/lodging.h testing/routines/numerics/accuracy.c \
	testing/routines/numerics/methods.c
testing_routines_contract_device_memory_test_LDADD = testing/libharness.la $(CUDA_LIBS)
testing_routines_contract_device_memory_test_LDFLAGS = $(CUDA_RPATH)
black_box_tests += testing/routines/contract/cuda_guest_test
testing_routines_contract_cuda_guest_test_SOURCES = \
	testing/routines/contract/cuda_guest_test.c testing/interpose/hosts/job.c \
	testing/routines/contract/lodging.c testing/routines/contract/lodging.h \
	testing/routines/numerics/accuracy.c testing/routines/numerics/methods.c
testing_routines_contract_cuda_guest_test_LDADD = testing/libharness.la $(CUDA_LIBS)
testing_routines_contract_cuda_guest_test_LDFLAGS = $(CUDA_RPATH)
endif
else
TESTS += testing/without_lapacke.sh
endif

check_PROGRAMS += testing/support/find_gpu
testing_support_find_gpu_SOURCES = testing/support/find_gpu.c testing/support/gpu.c
EXTRA_DIST += testing/without_lapacke.sh

## Other projects' suites, run under preload.
TESTS += testing/external/foreign/lapack.sh testing/external/foreign/getc2.sh \
	testing/external/foreign/python.sh
EXTRA_DIST += testing/external/foreign/common.sh testing/external/foreign/lapack.sh \
	testing/external/foreign/python.sh testing/external/foreign/getc2.sh testing/run_on_gpu.sh

LOG_COMPILER = $(srcdir)/testing/share_card.sh
SH_LOG_COMPILER = $(LOG_COMPILER)
EXTRA_DIST += testing/share_card.sh

check_PROGRAMS += testing/routines/numerics/lange_test
TESTS += testing/routines/numerics/lange_test
testing_routines_numerics_lange_test_LDADD = testing/libsupport.la testing/libtap.la \
	src/libbase.la libluge.la
