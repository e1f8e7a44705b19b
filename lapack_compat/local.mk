## src/base/, shared by libluge.so, the engine and the command.
noinst_LTLIBRARIES += src/libbase.la
src_libbase_la_SOURCES = src/base/arguments.c src/base/arguments.h src/base/batch.c \
	src/base/batch.h src/base/batch_arguments.c src/base/batch_arguments.h \
	src/base/batch_speeds.h src/base/flops.h \
	src/base/bounds.h src/base/caller_state.c src/base/caller_state.h \
	src/base/call.c src/base/call.h src/base/clock.h src/base/loader.c src/base/loader.h \
	src/base/file_name.c src/base/file_name.h src/base/rank.c src/base/rank.h \
	src/base/scalar.c \
	src/base/scalar.h src/base/settings.c src/base/settings.h src/base/status.h \
	src/base/text.c src/base/text.h src/base/view.h

## What the command shares with libluge.so. It also needs src/libbase.la and libluge.la.
noinst_LTLIBRARIES += src/libfront.la
src_libfront_la_SOURCES = src/front/engine_abi.h src/front/engine_loader.c \
	src/front/engine_loader.h src/front/offload.c src/front/offload.h \
	src/front/offload_batch.c src/front/offload_batch.h \
	src/front/loading.c src/front/loading.h src/front/objects.c src/front/objects.h \
	src/front/vetting.c src/front/vetting.h src/base/log.c src/base/log.h \
	src/front/labels.c src/front/labels.h src/front/tally_sheet.c src/front/tally_sheet.h
AM_CPPFLAGS += -DBIN_TO_LIB='"$(BIN_TO_LIB)"' -DLIBEXEC_TO_LIB='"$(LIBEXEC_TO_LIB)"'
src_libfront_la_LIBADD = src/libdense.la

lib_LTLIBRARIES += libluge.la
libluge_la_SOURCES = lapack_compat/exports.c lapack_compat/forward.c lapack_compat/forward.h \
	lapack_compat/intercept.c lapack_compat/intercept.h lapack_compat/provider.c \
	lapack_compat/provider.h lapack_compat/provider_cache.c lapack_compat/provider_cache.h \
	lapack_compat/getc2.c lapack_compat/getc2.h lapack_compat/mkl.c lapack_compat/mkl.h \
	lapack_compat/mkl_call.c lapack_compat/mkl_call.h lapack_compat/mkl_sort.c \
	lapack_compat/mkl_sort.h lapack_compat/named_batch.c \
	lapack_compat/named_batch.h lapack_compat/symbol.h lapack_compat/workspace.h \
	lapack_compat/lapacke.c lapack_compat/lapacke.h lapack_compat/lapacke_adapter.c \
	lapack_compat/lapacke_adapter.h lapack_compat/lapacke_call.c lapack_compat/lapacke_call.h \
	lapack_compat/lapacke_exports.c lapack_compat/nan.h \
	lapack_compat/bare.c lapack_compat/bare.h lapack_compat/candidate.c lapack_compat/candidate.h \
	lapack_compat/fallback.c lapack_compat/fallback.h lapack_compat/fatal.c lapack_compat/fatal.h \
	lapack_compat/probe.c lapack_compat/probe.h lapack_compat/reentry.h lapack_compat/symbol.c \
	src/front/asan_options.c src/front/tally.c src/front/tally.h src/front/tally_tiny.h \
	src/front/about.c src/front/batch_cpu.c src/front/batch_cpu.h src/front/context.c \
	src/front/context.h src/front/dispatch.c src/front/dispatch.h src/front/findings.c \
	src/front/findings.h src/front/locate.c src/front/locate.h \
	src/front/batch_member.c src/front/batch_member.h src/front/native.c src/front/native_batch.c \
	src/front/native_batch.h src/front/native_batch_exports.c \
	src/front/native_cpu.c src/front/native_cpu.h \
	src/front/record.c src/front/record.h src/front/headroom.c src/front/headroom.h \
	src/front/before_main.c src/front/before_main.h src/front/startup.c src/front/startup.h \
	src/front/exit_watch.c src/front/exit_watch.h src/front/workload.c src/front/workload.h
libluge_la_LIBADD = src/libfront.la src/libbase.la
## nodelete: luge's threads and the providers outlive any plug-in that brought luge in.
libluge_la_LDFLAGS = -version-info 0:0:0 -Wl,-z,nodelete \
	-Wl,--version-script=$(srcdir)/lapack_compat/libluge.map
EXTRA_libluge_la_DEPENDENCIES = lapack_compat/libluge.map
EXTRA_DIST += lapack_compat/libluge.map
