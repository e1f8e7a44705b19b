## `make soak` runs it in full, and `make check` briefly.
EXTRA_DIST += %D%/short.sh
check_PROGRAMS += %D%/soak
TESTS += %D%/short.sh
%C%_soak_SOURCES = %D%/resource_usage.c %D%/resource_usage.h %D%/partner.c %D%/partner.h %D%/soak.c \
	testing/routines/properties/sample.c
%C%_soak_LDADD = $(harness_libs)
%C%_soak_LDFLAGS = $(harness_flags)

soak: $(lib_LTLIBRARIES) testing/interpose/soak/soak
	$(AM_TESTS_ENVIRONMENT) testing/interpose/soak/soak
.PHONY: soak
