answers_scripts = testing/answers/summary.sh testing/answers/inspect.sh
TESTS += $(answers_scripts) testing/answers/transparency_test
EXTRA_DIST += $(answers_scripts) testing/answers/sample.c testing/answers/.clang-tidy

check_PROGRAMS += testing/answers/transparency_test testing/answers/caller
testing_answers_transparency_test_LDADD = testing/libtap.la
testing_answers_caller_LDFLAGS = -export-dynamic
