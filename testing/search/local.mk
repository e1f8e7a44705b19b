TESTS += testing/search/search_test testing/search/tune_test.sh
EXTRA_DIST += testing/search/tune_test.sh

check_PROGRAMS += testing/search/search_test
testing_search_search_test_SOURCES = testing/search/search_test.c testing/search/rigged_card.c \
	testing/search/rigged_card.h
testing_search_search_test_LDADD = src/tools/libtune.la src/tools/libcommand.la src/libengine.la \
	testing/libtap.la
if WITH_CUDA
testing_search_search_test_LDFLAGS = $(CUDA_RPATH)
endif
