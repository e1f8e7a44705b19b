TESTS += %D%/search_test %D%/tune_test.sh
EXTRA_DIST += %D%/tune_test.sh

check_PROGRAMS += %D%/search_test
%C%_search_test_SOURCES = %D%/search_test.c %D%/fake_gpu.c %D%/fake_gpu.h \
	%D%/fake_calls.c %D%/fake_calls.h
%C%_search_test_LDADD = src/tools/libtune.la src/tools/libmeasure.la src/tools/libcommand.la \
	src/libengine.la testing/libtap.la
%C%_search_test_LDFLAGS = $(engine_test_flags) \
	-Wl,--wrap=problem_reset,--wrap=residual_ratio,--wrap=binding_call
