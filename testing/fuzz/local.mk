## `make check` replays seeded inputs through each target. `make fuzz` builds them again with clang,
## together with the parsers, and runs each under libFuzzer.
check_LTLIBRARIES += testing/fuzz/libreplay.la
testing_fuzz_libreplay_la_SOURCES = testing/fuzz/replay.c testing/fuzz/target.c \
	testing/fuzz/target.h
testing_fuzz_libreplay_la_LIBADD = testing/libsupport.la testing/libtap.la

fuzz_targets = testing/fuzz/options testing/fuzz/quota testing/fuzz/settings testing/fuzz/text \
	testing/fuzz/inspect testing/fuzz/tuning
check_PROGRAMS += $(fuzz_targets)
TESTS += $(fuzz_targets)
testing_fuzz_settings_LDADD = testing/fuzz/libreplay.la src/libbase.la
testing_fuzz_inspect_LDADD = testing/fuzz/libreplay.la src/tools/libinspect.la \
	src/tools/libcommand.la src/libbase.la
testing_fuzz_text_LDADD = testing/fuzz/libreplay.la src/libbase.la
testing_fuzz_tuning_SOURCES = testing/fuzz/tuning.c src/plan/tuning_keys.c src/plan/tuning_text.c
## Its own flags keep its objects apart from the engine's.
testing_fuzz_tuning_CPPFLAGS = $(AM_CPPFLAGS)
testing_fuzz_tuning_LDADD = testing/fuzz/libreplay.la src/libbase.la -lm
testing_fuzz_quota_LDADD = testing/fuzz/libreplay.la src/libdense.la src/libbase.la
testing_fuzz_quota_LDFLAGS = -Wl,--wrap=fopen
testing_fuzz_options_LDADD = $(bench_libs) testing/fuzz/libreplay.la src/libbase.la
testing_fuzz_options_LDFLAGS = $(bench_flags) -Wl,--wrap=exit

FUZZ_CC = clang
FUZZ_SECONDS = 60
fuzz_flags = -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
fuzzed_sources = $(srcdir)/testing/fuzz/target.c $(srcdir)/src/base/settings.c \
	$(srcdir)/src/base/text.c $(srcdir)/src/cpu/quota.c $(srcdir)/src/tools/bench/options.c \
	$(srcdir)/src/tools/bench/consistency.c $(srcdir)/src/tools/values.c \
	$(srcdir)/src/tools/bench/with_luge.c $(srcdir)/src/plan/tuning_keys.c \
	$(srcdir)/src/plan/tuning_text.c $(srcdir)/src/tools/inspect/binary.c \
	$(srcdir)/src/tools/inspect/libraries.c $(srcdir)/src/tools/inspect/script.c

fuzz: $(fuzz_targets)
	$(AM_V_at)set -e; for target in $(fuzz_targets); do \
	  $(MKDIR_P) $$target.run/corpus; \
	  $$target $$target.run/corpus; \
	  flags='$(bench_flags)'; \
	  case $$target in */options) flags='$(testing_fuzz_options_LDFLAGS)';; \
	    */quota) flags="$$flags $(testing_fuzz_quota_LDFLAGS)";; esac; \
	  $(LIBTOOL) $(AM_V_lt) --tag=CC --mode=link $(FUZZ_CC) $(DEFS) -I. $(AM_CPPFLAGS) -std=c11 \
	    $(fuzz_flags) $$flags -o $$target.run/fuzzer \
	    $(srcdir)/$$target.c $(fuzzed_sources) $(bench_libs) $(LIBS); \
	  $$target.run/fuzzer -max_total_time=$(FUZZ_SECONDS) -verbosity=0 -print_final_stats=1 \
	    -artifact_prefix=$$target.run/ $$target.run/corpus; \
	done

clean-local: clean-fuzz
clean-fuzz:
	rm -rf testing/fuzz/*.run
.PHONY: fuzz clean-fuzz
