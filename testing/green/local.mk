## LUGE_GREEN, and the benchmark's joules. The linker sends every claim to a made-up sysfs, and
## the program stands in for NVML.
check_PROGRAMS += testing/green/green_test
TESTS += testing/green/green_test
testing_green_green_test_SOURCES = testing/green/calls.c testing/green/controller.c \
	testing/green/frequency.c testing/green/green.h testing/green/green_test.c \
	testing/green/joules.c testing/green/pace.c testing/green/tree.c
testing_green_green_test_LDADD = src/tools/libbench.la $(engine_test_libs)
testing_green_green_test_LDFLAGS = $(engine_test_flags) -export-dynamic \
	-Wl,--wrap=cpufreq_claim,--wrap=cpufreq_limit,--wrap=getauxval \
	-Wl,--wrap=pool_run,--wrap=governor_observe,--wrap=clock_gettime,--wrap=thread_doze
