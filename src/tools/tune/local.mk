noinst_LTLIBRARIES += src/tools/libtune.la
src_tools_libtune_la_SOURCES = src/tools/tune/calls.c src/tools/tune/calls.h \
	src/tools/tune/confirm.c src/tools/tune/exhaustive.c src/tools/tune/gemm_quest.c \
	src/tools/tune/gemm_quest.h src/tools/tune/groups.h src/tools/tune/kernel_gauge.c \
	src/tools/tune/kernel_gauge.h src/tools/tune/kernels.c src/tools/tune/options.c \
	src/tools/tune/options.h src/tools/tune/peaks.c src/tools/tune/plans.c \
	src/tools/tune/progress.c src/tools/tune/progress.h src/tools/tune/quest.c \
	src/tools/tune/quest.h src/tools/tune/search.c src/tools/tune/search.h \
	src/tools/tune/thresholds.c src/tools/tune/tuner.c src/tools/tune/tuner.h
luge_SOURCES += src/tools/tune/command.c
