## Batches on the CPU, from inside. They are posed and judged as in the contract's tests.
if WITH_LAPACKE
cpu_tests = %D%/batch_loop_test %D%/member_test
check_PROGRAMS += $(cpu_tests)
TESTS += $(cpu_tests)

cpu_test_sources = %D%/as_batch.c %D%/as_batch.h testing/routines/contract/batch/attempt.c \
	testing/routines/contract/batch/house.c testing/routines/contract/batch/judge.c \
	testing/routines/contract/batch/members.c testing/routines/contract/batch/native.c \
	testing/routines/contract/batch/plain_full.c testing/routines/contract/batch/problem.c \
	testing/routines/contract/batch/room.c
cpu_test_libs = src/libdense.la testing/libharness.la
if WITH_CUDA
cpu_test_sources += testing/routines/contract/lodging.c
cpu_test_libs += $(CUDA_LIBS)
cpu_test_flags = $(CUDA_RPATH)
endif

%C%_batch_loop_test_SOURCES = %D%/batch_loop_test.c $(cpu_test_sources)
%C%_batch_loop_test_LDADD = $(cpu_test_libs)
%C%_batch_loop_test_LDFLAGS = $(cpu_test_flags) -Wl,--wrap=pthread_create,--wrap=malloc \
	-Wl,--wrap=mmap

%C%_member_test_SOURCES = %D%/member_test.c $(cpu_test_sources)
%C%_member_test_LDADD = $(cpu_test_libs)
%C%_member_test_LDFLAGS = $(cpu_test_flags)
endif
