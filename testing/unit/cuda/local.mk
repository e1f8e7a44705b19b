## The CUDA back end at the limits that CUDA and cuBLAS set, and in every shape that tuning can pick.
if WITH_CUDA
check_PROGRAMS += %D%/limits_test
TESTS += %D%/limits_test
%C%_limits_test_SOURCES = %D%/limits_test.c testing/unit/engine/operand.c \
	testing/unit/engine/queue_arithmetic.c
%C%_limits_test_LDADD = $(engine_test_libs)
%C%_limits_test_LDFLAGS = $(engine_test_flags)

check_PROGRAMS += %D%/shapes_test
TESTS += %D%/shapes_test
%C%_shapes_test_SOURCES = %D%/shapes_test.c testing/unit/engine/operand.c \
	testing/unit/engine/queue_arithmetic.c testing/unit/engine/queue_elements.c \
	testing/unit/engine/queue_swaps.c
%C%_shapes_test_LDADD = $(engine_test_libs)
%C%_shapes_test_LDFLAGS = $(engine_test_flags)
endif
