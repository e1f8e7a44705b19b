## LUGE_GREEN, and the benchmark's joules. The linker sends every claim to a made-up sysfs, and
## the program stands in for NVML.
check_PROGRAMS += %D%/green_test
TESTS += %D%/green_test
%C%_green_test_SOURCES = %D%/calls.c %D%/controller.c %D%/frequency.c %D%/green.h \
	%D%/green_test.c %D%/joules.c %D%/pace.c %D%/tree.c
%C%_green_test_LDADD = src/tools/libbench.la $(engine_test_libs)
%C%_green_test_LDFLAGS = $(engine_test_flags) -export-dynamic \
	-Wl,--wrap=cpufreq_claim,--wrap=cpufreq_limit,--wrap=getauxval \
	-Wl,--wrap=pool_run,--wrap=governor_observe,--wrap=clock_gettime,--wrap=thread_doze
