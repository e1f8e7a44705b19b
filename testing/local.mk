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

## Posing, placing, making and verifying calls. It loads libluge.so at run time, and library.h says
## why. A program that places arrays also needs CUDA, and takes harness_libs and harness_flags.
check_LTLIBRARIES += testing/libharness.la
testing_libharness_la_SOURCES = testing/support/arrays.c testing/support/arrays.h \
	testing/support/blas_like.c testing/support/blas_like.h \
	testing/support/symmetric.c testing/support/symmetric.h \
	testing/support/backend.c testing/support/backend.h testing/support/call_log.c \
	testing/support/call_log.h testing/support/entry.c testing/support/expect.c \
	testing/support/expect.h testing/support/gpu.c testing/support/gpu.h \
	testing/support/guard_pages.c testing/support/guard_pages.h testing/support/library.c \
	testing/support/library.h testing/support/placement.c testing/support/placement.h \
	testing/support/problem.c testing/support/problem.h testing/support/reference.c \
	testing/support/reference.h testing/support/route.c testing/support/route.h \
	testing/support/routines.c testing/support/routines.h testing/support/verify.c \
	testing/support/verify.h
testing_libharness_la_LIBADD = testing/libsupport.la testing/libtap.la src/libbase.la
harness_libs = testing/libharness.la
if WITH_CUDA
testing_libharness_la_SOURCES += testing/support/cuda_program.c testing/support/cuda_program.h
harness_libs += $(CUDA_LIBS)
harness_flags = $(CUDA_RPATH)
endif

check_PROGRAMS += testing/support/find_gpu testing/support/self_test
TESTS += testing/support/self_test
testing_support_find_gpu_LDADD = testing/libharness.la
testing_support_self_test_LDADD = $(harness_libs)
testing_support_self_test_LDFLAGS = $(harness_flags)

include testing/routines/contract/local.mk
include testing/routines/numerics/local.mk

## Other projects' suites, run under preload.
foreign_suites = testing/external/foreign/blas.sh testing/external/foreign/lapack.sh \
	testing/external/foreign/getc2.sh testing/external/foreign/python.sh
TESTS += $(foreign_suites)
EXTRA_DIST += $(foreign_suites) testing/external/foreign/common.sh testing/run_on_gpu.sh

TESTS += testing/python/package.sh
EXTRA_DIST += testing/python

LOG_COMPILER = $(srcdir)/testing/share_gpu.sh
SH_LOG_COMPILER = $(LOG_COMPILER)
EXTRA_DIST += testing/share_gpu.sh testing/support/tap.sh
