## The luge command. Its programs look for libluge.so relative to themselves, so an installed tree
## can be moved.
##
##   libcommand  messages, JSON, and the values of options
##   libinspect  what can be told of a program without running it
##   libmeasure  what the benchmark, the tuner and the check share: problems, residuals, the search
##   libtune     the tuner but its entry point, so that a test can link it
##   libbench    likewise the benchmark
noinst_LTLIBRARIES += %D%/libcommand.la %D%/libinspect.la %D%/libmeasure.la %D%/libtune.la \
	%D%/libbench.la
%C%_libcommand_la_SOURCES = %D%/commands.h %D%/json.c %D%/json.h %D%/message.c %D%/message.h \
	%D%/preload.c %D%/values.c %D%/values.h
%C%_libinspect_la_SOURCES = %D%/inspect/binary.c %D%/inspect/binary.h %D%/inspect/libraries.c \
	%D%/inspect/libraries.h %D%/inspect/object.c %D%/inspect/object.h %D%/inspect/script.c \
	%D%/inspect/survey.c %D%/inspect/survey.h %D%/inspect/verdict.c %D%/inspect/verdict.h
%C%_libmeasure_la_SOURCES = %D%/measure/binding.c %D%/measure/binding.h %D%/measure/buffer.c \
	%D%/measure/engine_call.c %D%/measure/gemm_search.c %D%/measure/gemm_search.h \
	%D%/measure/gemv.c %D%/measure/kernel_measure.c %D%/measure/kernel_measure.h \
	%D%/measure/lapack.c %D%/measure/lapack.h %D%/measure/openblas.c %D%/measure/parallel.c \
	%D%/measure/parallel.h %D%/measure/parameter_search.c %D%/measure/parameter_search.h \
	%D%/measure/problem.c %D%/measure/problem.h %D%/measure/proc.c %D%/measure/proc.h \
	%D%/measure/random.c %D%/measure/random.h %D%/measure/ratio.c %D%/measure/residual.c \
	%D%/measure/residual.h \
	%D%/measure/symmetric_residual.c %D%/measure/search.c %D%/measure/search.h %D%/measure/tasks.c
%C%_libmeasure_la_LIBADD = -lm
%C%_libtune_la_SOURCES = %D%/tune/calls.c %D%/tune/calls.h %D%/tune/confirm.c \
	%D%/tune/exhaustive.c %D%/tune/groups.h %D%/tune/kernels.c %D%/tune/options.c \
	%D%/tune/options.h %D%/tune/peaks.c %D%/tune/plans.c %D%/tune/progress.c %D%/tune/progress.h \
	%D%/tune/thresholds.c %D%/tune/tuner.c %D%/tune/tuner.h
%C%_libbench_la_SOURCES = %D%/bench/batch_timing.c %D%/bench/energy.c %D%/bench/energy.h \
	%D%/bench/gpu.h %D%/bench/help.c %D%/bench/host_space.c %D%/bench/implementation.c \
	%D%/bench/implementation.h %D%/bench/implementations/luge_calls.c \
	%D%/bench/implementations/luge_settings.c %D%/bench/implementations/with_luge.c \
	%D%/bench/implementations/with_luge.h %D%/bench/implementations/with_openblas.c \
	%D%/bench/inputs.c %D%/bench/inputs.h %D%/bench/memory_space.h %D%/bench/memory_watch.c \
	%D%/bench/memory_watch.h %D%/bench/modes/batch_report.c %D%/bench/modes/batch_report.h \
	%D%/bench/modes/mode_batch.c %D%/bench/modes/mode_dense.c %D%/bench/modes/mode_gemm.c \
	%D%/bench/modes/mode_callers.c \
	%D%/bench/modes/mode_overhead.c %D%/bench/modes/mode_simulate.c %D%/bench/modes/mode_steps.c \
	%D%/bench/modes/model.c %D%/bench/modes/model.h %D%/bench/modes/modes.h \
	%D%/bench/modes/paired_timing.c %D%/bench/modes/selection.c %D%/bench/options.c \
	%D%/bench/options.h %D%/bench/options_check.c %D%/bench/platform.c %D%/bench/platform.h \
	%D%/bench/report.c %D%/bench/report.h %D%/bench/sample.c %D%/bench/sample.h \
	%D%/bench/timing.c %D%/bench/timing.h

command_libs = %D%/libmeasure.la %D%/libcommand.la src/libfront.la src/libbase.la libluge.la
bench_libs = %D%/libbench.la $(command_libs)
if WITH_CUDA
%C%_libbench_la_SOURCES += %D%/bench/gpu_cuda.c %D%/bench/gpu_cuda.h %D%/bench/gpu_space.c \
	%D%/bench/implementations/with_cublas.c %D%/bench/implementations/with_cublasxt.c \
	%D%/bench/implementations/with_cusolver.c \
	%D%/bench/implementations/with_luge_on_cuda.c
bench_libs += $(CUDA_LIBS) -lcublas -lcusolver $(CUSOLVER_NEEDS)
bench_flags = $(CUDA_RPATH)
else
%C%_libbench_la_SOURCES += %D%/bench/gpu_absent.c
endif

bin_PROGRAMS += luge
luge_SOURCES = %D%/bench/start.c %D%/check/check.h %D%/check/command.c %D%/check/hardware.c \
	%D%/check/report.c %D%/check/routines.c %D%/info/facts.c %D%/info/facts.h %D%/info/facts_json.c \
	%D%/info/info.c %D%/info/share.c %D%/info/share.h %D%/main.c \
	%D%/run/run.c %D%/run/signal_probe.c %D%/run/signal_probe.h %D%/run/summary_json.c %D%/run/summary_json.h \
	%D%/run/supervise.c %D%/run/supervise.h %D%/tune/command.c
luge_LDADD = %D%/libinspect.la %D%/libtune.la $(command_libs)
luge_LDFLAGS = -Wl,-rpath,'$$ORIGIN/$(BIN_TO_LIB)'

pkglibexec_PROGRAMS = luge-bench
luge_bench_SOURCES = %D%/bench/main.c
luge_bench_LDADD = $(bench_libs)
luge_bench_LDFLAGS = -Wl,-rpath,'$$ORIGIN/$(LIBEXEC_TO_LIB)' $(bench_flags)

EXTRA_DIST += %D%/.clang-tidy
