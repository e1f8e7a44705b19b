## `make check` replays seeded inputs through each target. `make fuzz` builds them again with clang,
## together with the parsers, and runs each under libFuzzer.
check_LTLIBRARIES += %D%/libreplay.la
%C%_libreplay_la_SOURCES = %D%/replay.c %D%/target.c %D%/target.h
%C%_libreplay_la_LIBADD = testing/libsupport.la testing/libtap.la

fuzz_targets = %D%/options %D%/quota %D%/settings %D%/text %D%/inspect %D%/tuning
check_PROGRAMS += $(fuzz_targets)
TESTS += $(fuzz_targets)
%C%_settings_LDADD = %D%/libreplay.la src/libbase.la
%C%_inspect_LDADD = %D%/libreplay.la src/tools/libinspect.la src/tools/libcommand.la \
	src/libbase.la
%C%_text_LDADD = %D%/libreplay.la src/libbase.la
%C%_tuning_SOURCES = %D%/tuning.c src/tuning/keys.c src/tuning/text.c
## Its own flags keep its objects apart from the engine's.
%C%_tuning_CPPFLAGS = $(AM_CPPFLAGS)
%C%_tuning_LDADD = %D%/libreplay.la src/libbase.la -lm
%C%_quota_LDADD = %D%/libreplay.la src/libdense.la src/libbase.la
%C%_quota_LDFLAGS = -Wl,--wrap=fopen
%C%_options_LDADD = $(bench_libs) %D%/libreplay.la src/libbase.la
%C%_options_LDFLAGS = $(bench_flags) -Wl,--wrap=exit

FUZZ_CC = clang
FUZZ_SECONDS = 60
fuzz_flags = -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
fuzzed_sources = $(srcdir)/%D%/target.c $(srcdir)/src/settings/settings.c \
	$(srcdir)/src/base/text.c $(srcdir)/src/os/quota.c $(srcdir)/src/tools/bench/options.c \
	$(srcdir)/src/tools/bench/options_check.c $(srcdir)/src/tools/values.c \
	$(srcdir)/src/tools/bench/implementations/luge_settings.c \
	$(srcdir)/src/tuning/keys.c $(srcdir)/src/tuning/text.c \
	$(srcdir)/src/tools/inspect/binary.c $(srcdir)/src/tools/inspect/libraries.c \
	$(srcdir)/src/tools/inspect/script.c

fuzz: $(fuzz_targets)
	$(AM_V_at)set -e; for target in $(fuzz_targets); do \
	  $(MKDIR_P) $$target.run/corpus; \
	  $$target $$target.run/corpus; \
	  flags='$(bench_flags)'; \
	  case $$target in */options) flags='$(testing_unit_fuzz_options_LDFLAGS)';; \
	    */quota) flags="$$flags $(testing_unit_fuzz_quota_LDFLAGS)";; esac; \
	  $(LIBTOOL) $(AM_V_lt) --tag=CC --mode=link $(FUZZ_CC) $(DEFS) -I. $(AM_CPPFLAGS) -std=c11 \
	    $(fuzz_flags) $$flags -o $$target.run/fuzzer \
	    $(srcdir)/$$target.c $(fuzzed_sources) $(bench_libs) $(LIBS); \
	  $$target.run/fuzzer -max_total_time=$(FUZZ_SECONDS) -verbosity=0 -print_final_stats=1 \
	    -artifact_prefix=$$target.run/ $$target.run/corpus; \
	done

clean-local: clean-fuzz
clean-fuzz:
	rm -rf testing/unit/fuzz/*.run
.PHONY: fuzz clean-fuzz
