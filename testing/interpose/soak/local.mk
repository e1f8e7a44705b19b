## `make soak` runs it in full, and `make check` briefly.
EXTRA_DIST += %D%/short.sh
if WITH_LAPACKE
check_PROGRAMS += %D%/soak
TESTS += %D%/short.sh
%C%_soak_SOURCES = %D%/holdings.c %D%/holdings.h %D%/partner.c %D%/partner.h %D%/soak.c \
	$(sample_sources)
%C%_soak_LDADD = $(sample_libs)
%C%_soak_LDFLAGS = $(sample_flags)

soak: $(lib_LTLIBRARIES) testing/interpose/soak/soak
	$(AM_TESTS_ENVIRONMENT) testing/interpose/soak/soak
else
soak:
	@echo 'The soak needs LAPACKE, which configure did not find.' >&2; exit 1
endif
.PHONY: soak
