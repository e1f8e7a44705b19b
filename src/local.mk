## The engine. Its code is built once, for the module and for the white-box tests.
noinst_LTLIBRARIES += src/libengine.la

src_libengine_la_LIBADD = src/libcpu.la src/libbase.la $(HWLOC_LIBS) -lm
src_libengine_la_SOURCES = src/base/swaps.h src/base/triangle.h \
	src/device/batch.c src/device/batch.h \
	src/device/backend.h src/device/cpu_queue.c src/device/cpu_queue.h src/device/leaf.h \
	src/device/machine.c src/device/machine.h src/device/monitor.c src/device/monitor.h \
	src/device/op.h src/device/queue.c src/device/queue.h src/device/peaks.h src/device/shapes.h \
	src/device/trace.c \
	src/device/trace.h src/host/backend.c src/host/backend.h src/host/backlog.c \
	src/host/backlog.h src/host/cost.c src/host/cost.h src/host/execute.c src/host/execute.h \
	src/host/forecast.h src/host/rates.c src/host/rates.h src/host/simulator.c \
	src/host/simulator.h src/host/world.c src/host/world.h src/plan/layout.c src/plan/layout.h \
	src/plan/plan.c src/plan/plan.h src/matrix/cyclic.h src/matrix/lane.c src/matrix/lane.h \
	src/matrix/matrix.c src/matrix/matrix.h src/matrix/panel.c src/matrix/panel.h \
	src/matrix/staging.c src/matrix/staging.h src/matrix/workspace.c src/matrix/workspace.h \
	src/linalg/elimination.c src/linalg/elimination.h src/linalg/factor_panel.c \
	src/linalg/factor_panel.h src/linalg/gauss_jordan.c src/linalg/gauss_jordan.h \
	src/linalg/invert.c src/linalg/invert.h src/linalg/lu.c src/linalg/lu.h \
	src/linalg/permutation.c src/linalg/permutation.h src/linalg/routines.c \
	src/linalg/routines.h src/linalg/solve.c src/linalg/solve.h src/linalg/sweep.c \
	src/linalg/sweep.h src/engine/arena.c src/engine/arena.h src/engine/calibrate.c \
	src/engine/calibrate.h src/engine/driver.c src/engine/driver.h src/engine/node.c \
	src/engine/node.h src/engine/operands.c src/engine/operands.h src/engine/predict.c \
	src/engine/predict.h src/engine/program.c src/engine/program.h \
	src/engine/run.c src/engine/run.h \
	src/plan/batch_plan.c src/plan/batch_plan.h src/plan/slot_layout.c src/plan/slot_layout.h \
	src/matrix/batch_slot.c src/matrix/batch_slot.h src/matrix/packing.c src/matrix/packing.h \
	src/plan/steal.c src/plan/steal.h src/matrix/pinned.h src/matrix/share.c src/matrix/share.h \
	src/linalg/inverse_check.c src/linalg/inverse_check.h src/engine/peer_links.c \
	src/engine/peer_links.h \
	src/linalg/side_by_side.c src/linalg/side_by_side.h src/linalg/whole_card.c \
	src/linalg/whole_card.h src/engine/large_member.c src/engine/large_member.h \
	src/engine/run_batch.c src/engine/run_batch.h
src_libengine_la_SOURCES += src/matrix/pacer.c src/matrix/pacer.h src/plan/governor.c \
	src/plan/governor.h

## The module lies beside libluge.so, in the build tree and once installed.
lib_LTLIBRARIES += libluge-engine.la
libluge_engine_la_SOURCES = src/engine/engine.c
libluge_engine_la_LIBADD = src/libengine.la
libluge_engine_la_LDFLAGS = -module -avoid-version -Wl,-z,defs -Wl,-z,nodelete $(HWLOC_RPATH) \
	-Wl,--version-script=$(srcdir)/src/engine/exports.map
EXTRA_libluge_engine_la_DEPENDENCIES = src/engine/exports.map
EXTRA_DIST += src/engine/exports.map
