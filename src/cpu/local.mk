## The CPU kernels need fused multiply-adds and vectorised loops, but no OpenMP runtime.
cpu_cflags = $(AM_CFLAGS) -ffp-contract=fast -fopenmp-simd

## What libluge.so shares with the engine. It needs src/libbase.la and libc alone.
noinst_LTLIBRARIES += src/libdense.la
src_libdense_la_CFLAGS = $(cpu_cflags)
src_libdense_la_SOURCES = src/cpu/batch_loop.c src/cpu/batch_loop.h src/cpu/cores.c \
	src/cpu/cores.h src/cpu/quota.c src/cpu/quota.h src/cpu/ration.c src/cpu/ration.h src/cpu/crew.c \
	src/cpu/crew.h src/cpu/dense.c src/cpu/dense.h src/cpu/each_vector_unit.h src/cpu/kernels.c \
	src/cpu/kernels.h src/cpu/kernels_template.h src/cpu/member.c src/cpu/member.h \
	src/cpu/sheet.c src/cpu/sheet.h src/cpu/sheet/arithmetic.h src/cpu/sheet/column.h \
	src/cpu/sheet/copy.h src/cpu/sheet/full_pivoting.h src/cpu/sheet/partial_pivoting.h \
	src/cpu/sheet/substitute.h src/cpu/sheet/table.h src/cpu/sheet/template.h \
	src/cpu/sheet/tiny.h src/cpu/sheet/vector.h src/cpu/small.c src/cpu/small.h src/cpu/thread.c \
	src/cpu/thread.h src/cpu/stream_copy.c src/cpu/stream_copy.h src/cpu/undo.c src/cpu/undo.h \
	src/cpu/thread_limit.c src/cpu/thread_limit.h

noinst_LTLIBRARIES += src/libcpu.la
src_libcpu_la_CFLAGS = $(cpu_cflags)
src_libcpu_la_LIBADD = src/libdense.la
src_libcpu_la_SOURCES = src/cpu/panel.c src/cpu/panel.h src/cpu/pool.c src/cpu/pool.h \
	src/cpu/product.c src/cpu/product.h \
	src/cpu/scan.c src/cpu/scan.h \
	src/cpu/seat.c src/cpu/seat.h src/cpu/topology.c src/cpu/topology.h \
	src/cpu/cpufreq.c src/cpu/cpufreq.h src/cpu/throttle.c src/cpu/throttle.h \
	src/cpu/daemon.c src/cpu/daemon.h src/cpu/watchdog.c src/cpu/watchdog.h

src_libbase_la_SOURCES += src/base/descriptors.c src/base/descriptors.h src/base/signals.h
