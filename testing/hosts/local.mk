## What a program can do to the library that it hosts.
EXTRA_DIST += testing/hosts/.clang-tidy
check_PROGRAMS += testing/hosts/quota_test
TESTS += testing/hosts/quota_test
testing_hosts_quota_test_SOURCES = testing/hosts/assumed.c testing/hosts/assumed.h \
	testing/hosts/quota_test.c
testing_hosts_quota_test_LDADD = testing/libtap.la src/libengine.la src/libfront.la src/libbase.la
testing_hosts_quota_test_LDFLAGS = $(engine_test_flags) -Wl,--wrap=fopen

if WITH_LAPACKE
check_PROGRAMS += testing/hosts/hosts_test
TESTS += testing/hosts/hosts_test
testing_hosts_hosts_test_SOURCES = testing/hosts/callers.c testing/hosts/cores.c \
	testing/hosts/exits.c testing/hosts/forks.c testing/hosts/hosts_test.c testing/hosts/job.c \
	testing/hosts/job.h testing/hosts/scenario.c testing/hosts/scenario.h testing/hosts/sharing.c \
	testing/hosts/loader.c
testing_hosts_hosts_test_LDADD = testing/libharness.la -lm
testing_hosts_hosts_test_LDFLAGS = -export-dynamic
EXTRA_testing_hosts_hosts_test_DEPENDENCIES = testing/hosts/plugin.la

check_LTLIBRARIES += testing/hosts/plugin.la
testing_hosts_plugin_la_SOURCES = testing/hosts/plugin.c
testing_hosts_plugin_la_LDFLAGS = -module $(front_shared)
endif
