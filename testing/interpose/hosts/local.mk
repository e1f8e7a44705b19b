## What a program can do to the library that it hosts.
EXTRA_DIST += %D%/.clang-tidy
check_PROGRAMS += %D%/quota_test
TESTS += %D%/quota_test
%C%_quota_test_LDADD = testing/libtap.la src/libengine.la src/libfront.la src/libbase.la
%C%_quota_test_LDFLAGS = $(engine_test_flags) -Wl,--wrap=fopen

check_PROGRAMS += %D%/hosts_test
TESTS += %D%/hosts_test
%C%_hosts_test_SOURCES = %D%/callers.c %D%/cores.c %D%/exits.c %D%/forks.c %D%/hosts_test.c \
	%D%/job.c %D%/job.h %D%/scenario.c %D%/scenario.h %D%/sharing.c %D%/loader.c
%C%_hosts_test_LDADD = testing/libharness.la -lm
%C%_hosts_test_LDFLAGS = -export-dynamic
EXTRA_%C%_hosts_test_DEPENDENCIES = %D%/plugin.la

check_LTLIBRARIES += %D%/plugin.la
%C%_plugin_la_SOURCES = %D%/plugin.c
%C%_plugin_la_LDFLAGS = -module $(front_shared)
