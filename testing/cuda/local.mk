## The CUDA back end at the limits that CUDA and cuBLAS set, and in every shape that tuning can pick.
if WITH_CUDA
check_PROGRAMS += testing/cuda/limits_test
TESTS += testing/cuda/limits_test
testing_cuda_limits_test_SOURCES = testing/cuda/limits_test.c testing/engine/operand.c \
	testing/engine/queue_arithmetic.c
testing_cuda_limits_test_LDADD = $(engine_test_libs)
testing_cuda_limits_test_LDFLAGS = $(engine_test_flags)

check_PROGRAMS += testing/cuda/shapes_test
TESTS += testing/cuda/shapes_test
testing_cuda_shapes_test_SOURCES = testing/cuda/shapes_test.c testing/engine/operand.c \
	testing/engine/queue_arithmetic.c testing/engine/queue_elements.c testing/engine/queue_swaps.c
testing_cuda_shapes_test_LDADD = $(engine_test_libs)
testing_cuda_shapes_test_LDFLAGS = $(engine_test_flags)
endif
