## The luge command. Its programs look for libluge.so relative to themselves, so an installed tree
## can be moved.
noinst_LTLIBRARIES += src/tools/libcommand.la
src_tools_libcommand_la_SOURCES = src/tools/message.c src/tools/message.h src/tools/preload.c \
	src/tools/preload.h src/tools/values.c src/tools/values.h
command_libs = src/tools/libcommand.la src/libfront.la src/libbase.la libluge.la

## What can be told of a program without running it.
noinst_LTLIBRARIES += src/tools/libinspect.la
src_tools_libinspect_la_SOURCES = src/tools/inspect/binary.c src/tools/inspect/binary.h \
	src/tools/inspect/libraries.c src/tools/inspect/libraries.h \
	src/tools/inspect/object.c src/tools/inspect/object.h \
	src/tools/inspect/script.c src/tools/inspect/script.h \
	src/tools/inspect/survey.c src/tools/inspect/survey.h \
	src/tools/inspect/verdict.c src/tools/inspect/verdict.h

bin_PROGRAMS += luge
luge_SOURCES = src/tools/commands.h src/tools/info.c src/tools/main.c src/tools/run.c \
	src/tools/info_share.c src/tools/info_share.h src/tools/absolute_paths.c \
	src/tools/absolute_paths.h \
	src/tools/start_bench.c src/tools/summary.c src/tools/summary.h src/tools/supervise.c \
	src/tools/supervise.h src/tools/witness.c src/tools/witness.h
luge_LDADD = src/tools/libinspect.la src/tools/libtune.la src/tools/libproblem.la $(command_libs)
luge_LDFLAGS = -Wl,-rpath,'$$ORIGIN/$(BIN_TO_LIB)'

## The benchmark's problems, their checks, and OpenBLAS to test those with.
noinst_LTLIBRARIES += src/tools/libproblem.la
src_tools_libproblem_la_SOURCES = src/tools/bench/contender.c src/tools/bench/contender.h \
	src/tools/bench/parallel.c src/tools/bench/parallel.h src/tools/bench/problem.c \
	src/tools/bench/problem.h src/tools/bench/product.c src/tools/bench/product.h \
	src/tools/bench/random.c src/tools/bench/random.h src/tools/bench/residual.c \
	src/tools/bench/residual.h src/tools/bench/with_openblas.c \
	src/tools/bench/with_openblas.h
src_tools_libproblem_la_SOURCES += src/tools/bench/lapack.c src/tools/bench/lapack.h \
	src/tools/bench/with_lapack.c src/tools/bench/with_lapack.h src/tools/bench/proc.c \
	src/tools/bench/proc.h src/tools/bench/room.c src/tools/bench/room.h
src_tools_libproblem_la_LIBADD = -lm

## The rest of the benchmark but its main(), so that a fuzz target can link it.
noinst_LTLIBRARIES += src/tools/libbench.la
src_tools_libbench_la_SOURCES = src/tools/bench/contender_table.c src/tools/bench/contest.c \
	src/tools/bench/contest.h src/tools/bench/gpu.h \
	src/tools/bench/measure.c src/tools/bench/measure.h src/tools/bench/memory_watch.c \
	src/tools/bench/memory_watch.h src/tools/bench/options.c src/tools/bench/options.h \
	src/tools/bench/overhead.c src/tools/bench/overhead.h src/tools/bench/platform.c \
	src/tools/bench/platform.h src/tools/bench/report.c src/tools/bench/report.h \
	src/tools/bench/with_cusolver.h src/tools/bench/with_luge.c src/tools/bench/with_luge.h
src_tools_libbench_la_SOURCES += src/tools/bench/model.c src/tools/bench/model.h \
	src/tools/bench/scaling.c src/tools/bench/scaling.h \
	src/tools/bench/stealing.c src/tools/bench/stealing.h \
	src/tools/bench/steps.c src/tools/bench/steps.h src/tools/bench/table.c \
	src/tools/bench/table.h src/tools/bench/rivalry.c src/tools/bench/rivalry.h \
	src/tools/bench/gemm.c src/tools/bench/gemm.h
src_tools_libbench_la_SOURCES += src/tools/bench/batch/entrant.c src/tools/bench/batch/entrant.h \
	src/tools/bench/batch/meet.c src/tools/bench/batch/meet.h \
	src/tools/bench/batch/pool.c src/tools/bench/batch/pool.h \
	src/tools/bench/batch/ratio.c src/tools/bench/batch/ratio.h \
	src/tools/bench/batch/sample.c src/tools/bench/batch/sample.h \
	src/tools/bench/batch/scoreboard.c src/tools/bench/batch/scoreboard.h \
	src/tools/bench/batch/timing.c src/tools/bench/batch/timing.h \
	src/tools/bench/batch/with_luge.c src/tools/bench/batch/with_luge.h \
	src/tools/bench/batch/workload.c src/tools/bench/batch/workload.h \
	src/tools/bench/batch/host_site.c src/tools/bench/batch/with_openblas.c
src_tools_libbench_la_SOURCES += src/tools/bench/energy.c src/tools/bench/energy.h \
	src/tools/bench/consistency.c src/tools/bench/consistency.h src/tools/bench/help.c \
	src/tools/bench/help.h src/tools/bench/names.c src/tools/bench/names.h
bench_libs = src/tools/libbench.la src/tools/libtune.la src/tools/libproblem.la $(command_libs)
if WITH_CUDA
src_tools_libbench_la_SOURCES += src/tools/bench/gpu_cuda.c \
	src/tools/bench/cuda_verdict.h src/tools/bench/with_cusolver.c \
	src/tools/bench/pinning.h src/tools/bench/with_luge_on_cuda.c
src_tools_libbench_la_SOURCES += src/tools/bench/batch/card_site.c \
	src/tools/bench/batch/card_site.h \
	src/tools/bench/batch/with_cublas.c src/tools/bench/batch/with_luge_on_cuda.c
bench_libs += $(CUDA_LIBS) -lcusolver
bench_flags = $(CUDA_RPATH)
else
src_tools_libbench_la_SOURCES += src/tools/bench/gpu_absent.c
endif

pkglibexec_PROGRAMS = luge-bench
luge_bench_SOURCES = src/tools/bench/main.c
luge_bench_LDADD = $(bench_libs)
luge_bench_LDFLAGS = -Wl,-rpath,'$$ORIGIN/$(LIBEXEC_TO_LIB)' $(bench_flags)

EXTRA_DIST += src/tools/.clang-tidy
