answers_scripts = %D%/summary.sh %D%/notes.sh %D%/inspect.sh
TESTS += $(answers_scripts) %D%/transparency_test
EXTRA_DIST += $(answers_scripts) %D%/eigen.c %D%/sample.c %D%/.clang-tidy

check_PROGRAMS += %D%/transparency_test %D%/caller
%C%_transparency_test_LDADD = testing/libtap.la src/libbase.la -lutil
%C%_caller_LDFLAGS = -export-dynamic
