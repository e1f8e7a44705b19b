check_PROGRAMS += %D%/tuning_test
TESTS += %D%/tuning_test
%C%_tuning_test_SOURCES = %D%/obeying.c %D%/reading.c %D%/sharing.c %D%/tuning_test.c \
	%D%/tuning_test.h
%C%_tuning_test_LDADD = $(engine_test_libs)
%C%_tuning_test_LDFLAGS = $(engine_test_flags)
EXTRA_DIST += %D%/format-1.tuning
