TESTS += testing/search/search_test testing/search/tune_test.sh
EXTRA_DIST += testing/search/tune_test.sh

check_PROGRAMS += testing/search/search_test
testing_search_search_test_SOURCES = testing/search/search_test.c testing/search/rigged_card.c \
	testing/search/rigged_card.h testing/search/rigged_calls.c testing/search/rigged_calls.h
testing_search_search_test_LDADD = src/tools/libtune.la src/tools/libproblem.la \
	src/tools/libcommand.la src/libengine.la testing/libtap.la
testing_search_search_test_LDFLAGS = $(engine_test_flags) \
	-Wl,--wrap=problem_reset,--wrap=residual_ratio,--wrap=lapack_getrf,--wrap=lapack_getri
