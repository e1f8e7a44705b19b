src_libfront_la_SOURCES += %D%/engine_abi.h %D%/engine_checks.c %D%/engine_loader.c \
	%D%/engine_loader.h %D%/report/digest.c %D%/report/digest.h %D%/report/timed.h \
	%D%/report/labels.c %D%/report/labels.h %D%/report/log.c %D%/report/log.h \
	%D%/report/stats_shm.c %D%/report/stats_shm.h %D%/report/summary.c %D%/report/summary.h
libluge_la_SOURCES += %D%/about.c %D%/asan_options.c %D%/context.c %D%/context.h \
	%D%/cpu_route.c %D%/decision.c %D%/decision.h \
	%D%/device_cache.c %D%/device_cache.h %D%/dispatch.c %D%/dispatch.h \
	%D%/fatal.c %D%/lapack_speed.c %D%/lapack_speed.h \
	%D%/locate.c %D%/locate.h %D%/native.c %D%/provider/candidate.c \
	%D%/provider/candidate.h %D%/provider/fallback.c %D%/provider/fallback.h \
	%D%/provider/forward.c %D%/provider/forward.h %D%/provider/probe.c %D%/provider/probe.h \
	%D%/provider/provider.c %D%/provider/provider.h %D%/provider/provider_cache.c \
	%D%/provider/provider_cache.h %D%/provider/reentry.h %D%/provider/shortcut.h \
	%D%/provider/symbol.c %D%/provider/symbol.h %D%/python.c \
	%D%/python.h %D%/queued_work.c %D%/queued_work.h \
	%D%/report/call_record.c %D%/report/call_record.h %D%/report/stats.c %D%/report/stats.h \
	%D%/serve.c %D%/serve.h %D%/startup.c %D%/startup.h
libluge_la_SOURCES += %D%/scalapack/arguments.c %D%/scalapack/arguments.h %D%/scalapack/blacs.c \
	%D%/scalapack/blacs.h %D%/scalapack/entry.h %D%/scalapack/gather.c %D%/scalapack/gather.h \
	%D%/scalapack/agreement.c %D%/scalapack/agreement.h %D%/scalapack/cusolvermp.c \
	%D%/scalapack/cusolvermp.h %D%/scalapack/cusolvermp_route.c %D%/scalapack/gather_route.c \
	%D%/scalapack/probe.c %D%/scalapack/probe.h %D%/scalapack/routes.h %D%/scalapack/serve.c
libluge_la_SOURCES += %D%/timer/entry.c %D%/timer/entry.h %D%/timer/target.c %D%/timer/target.h
libluge_timer_la_SOURCES = %D%/timer/names.c
