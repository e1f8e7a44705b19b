contract_tests = %D%/contract_test %D%/batch_test
check_PROGRAMS += $(contract_tests)
TESTS += $(contract_tests)

%C%_contract_test_SOURCES = %D%/against_lapack.c %D%/arguments.c %D%/beyond_lu.c \
	%D%/concurrency.c %D%/contract.h \
	%D%/contract_test.c %D%/dense_inputs.c %D%/examples.c %D%/examples.h %D%/known_answers.c \
	%D%/repeatability.c
%C%_contract_test_LDADD = $(harness_libs)
%C%_contract_test_LDFLAGS = $(harness_flags)

%C%_batch_test_SOURCES = %D%/batch_test.c %D%/examples.c %D%/batch/full_pivoting.c \
	%D%/batch/isolation.c %D%/batch/known.c %D%/batch/mkl_names.c %D%/batch/shapes.c \
	%D%/batch/suites.h
%C%_batch_test_LDADD = $(harness_libs)
%C%_batch_test_LDFLAGS = $(harness_flags)

if WITH_CUDA
%C%_batch_test_SOURCES += %D%/batch/streams.c %D%/batch/vast.c
contract_tests += %D%/device_memory_test %D%/cuda_guest_test

%C%_device_memory_test_SOURCES = %D%/device_memory_test.c testing/routines/numerics/accuracy.c
%C%_device_memory_test_LDADD = $(harness_libs)
%C%_device_memory_test_LDFLAGS = $(harness_flags)

%C%_cuda_guest_test_SOURCES = %D%/cuda_guest_test.c testing/interpose/hosts/job.c \
	testing/routines/numerics/accuracy.c
%C%_cuda_guest_test_LDADD = $(harness_libs)
%C%_cuda_guest_test_LDFLAGS = $(harness_flags)
endif
