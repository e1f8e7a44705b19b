## Random calls, posed and judged as in the contract's tests of batches. The soak shares them.
if WITH_LAPACKE
sample_sources = %D%/exercise.c %D%/exercise.h %D%/sample.c %D%/sample.h \
	testing/routines/contract/batch/attempt.c testing/routines/contract/batch/house.c \
	testing/routines/contract/batch/judge.c testing/routines/contract/batch/members.c \
	testing/routines/contract/batch/native.c testing/routines/contract/batch/plain_full.c \
	testing/routines/contract/batch/problem.c testing/routines/contract/batch/room.c
sample_libs = testing/libharness.la
if WITH_CUDA
sample_sources += testing/routines/contract/lodging.c
sample_libs += $(CUDA_LIBS)
sample_flags = $(CUDA_RPATH)
endif

check_PROGRAMS += %D%/property_test
TESTS += %D%/property_test
%C%_property_test_SOURCES = %D%/property_test.c $(sample_sources)
%C%_property_test_LDADD = $(sample_libs)
%C%_property_test_LDFLAGS = $(sample_flags)
endif
