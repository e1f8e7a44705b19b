check_PROGRAMS += testing/tuning/tuning_test
TESTS += testing/tuning/tuning_test
testing_tuning_tuning_test_SOURCES = testing/tuning/obeying.c testing/tuning/reading.c \
	testing/tuning/sharing.c testing/tuning/tuning_test.c testing/tuning/tuning_test.h
testing_tuning_tuning_test_LDADD = $(engine_test_libs)
testing_tuning_tuning_test_LDFLAGS = $(engine_test_flags)
EXTRA_DIST += testing/tuning/format-1.tuning
