## Batches and narrow solves on the CPU, from inside.
check_PROGRAMS += %D%/batch_loop_test %D%/member_test %D%/narrow_test
TESTS += %D%/batch_loop_test %D%/member_test %D%/narrow_test

%C%_batch_loop_test_LDADD = src/libdense.la testing/libharness.la
%C%_batch_loop_test_LDFLAGS = -Wl,--wrap=pthread_create,--wrap=malloc,--wrap=mmap

%C%_member_test_LDADD = src/libdense.la $(harness_libs)
%C%_member_test_LDFLAGS = $(harness_flags)

%C%_narrow_test_LDADD = src/libdense.la $(harness_libs)
%C%_narrow_test_LDFLAGS = $(harness_flags)
