## The engine's parts, from inside. These programs link it statically, so they run wherever they
## are copied.
check_LTLIBRARIES += testing/engine/librig.la
testing_engine_librig_la_SOURCES = testing/engine/leaves.c testing/engine/leaves.h \
	testing/engine/problem.c testing/engine/problem.h \
	testing/engine/rig.c testing/engine/rig.h testing/engine/unblocked.c \
	testing/engine/unblocked.h testing/harness/gpu.c testing/harness/gpu.h
testing_engine_librig_la_CPPFLAGS = $(AM_CPPFLAGS) $(OPENBLAS_CFLAGS)

engine_test_libs = testing/engine/librig.la src/libengine.la testing/libsupport.la \
	testing/libtap.la
if WITH_CUDA
engine_test_flags = $(CUDA_RPATH)
endif

engine_tests = testing/engine/batch_failure_test testing/engine/batch_plan_test \
	testing/engine/batch_seeded_test \
	testing/engine/cyclic_test testing/engine/failure_test testing/engine/kernels_test \
	testing/engine/panel_test testing/engine/plan_test testing/engine/queue_test \
	testing/engine/seeded_test testing/engine/topology_test testing/engine/trace_test \
	testing/engine/peer_test testing/engine/undo_test
check_PROGRAMS += $(engine_tests)
TESTS += $(engine_tests)

testing_engine_queue_test_SOURCES = testing/engine/operand.c testing/engine/operand.h \
	testing/engine/queue_arithmetic.c testing/engine/queue_cases.h \
	testing/engine/queue_elements.c testing/engine/queue_order.c testing/engine/queue_swaps.c \
	testing/engine/queue_leaves.c testing/engine/queue_test.c
testing_engine_queue_test_LDADD = $(engine_test_libs)
testing_engine_queue_test_LDFLAGS = $(engine_test_flags)

testing_engine_seeded_test_LDADD = $(engine_test_libs)
testing_engine_seeded_test_LDFLAGS = $(engine_test_flags)

leak_sources = testing/engine/leaks.c testing/engine/leaks.h
leak_flags = -Wl,--wrap=malloc,--wrap=calloc,--wrap=aligned_alloc,--wrap=free

testing_engine_failure_test_SOURCES = $(leak_sources) testing/engine/failure_test.c
testing_engine_failure_test_LDADD = $(engine_test_libs)
testing_engine_failure_test_LDFLAGS = $(engine_test_flags) $(leak_flags)

batch_problem_sources = testing/engine/batch_problem.c testing/engine/batch_problem.h \
	testing/engine/stock.c testing/engine/stock.h
## So that small members can take the way of large ones.
batch_problem_flags = $(engine_test_flags) -Wl,--wrap=batch_suits_side_by_side

testing_engine_batch_seeded_test_SOURCES = $(batch_problem_sources) \
	testing/engine/batch_seeded_test.c
testing_engine_batch_seeded_test_LDADD = $(engine_test_libs)
testing_engine_batch_seeded_test_LDFLAGS = $(batch_problem_flags)

testing_engine_batch_failure_test_SOURCES = $(batch_problem_sources) $(leak_sources) \
	testing/engine/batch_failure_test.c
testing_engine_batch_failure_test_LDADD = $(engine_test_libs)
testing_engine_batch_failure_test_LDFLAGS = $(batch_problem_flags) $(leak_flags)

testing_engine_batch_plan_test_LDADD = $(engine_test_libs)
testing_engine_batch_plan_test_LDFLAGS = $(engine_test_flags)

testing_engine_cyclic_test_LDADD = $(engine_test_libs)
testing_engine_cyclic_test_LDFLAGS = $(engine_test_flags)

testing_engine_kernels_test_LDADD = $(engine_test_libs)
testing_engine_kernels_test_LDFLAGS = $(engine_test_flags)

testing_engine_panel_test_LDADD = $(engine_test_libs)
testing_engine_panel_test_LDFLAGS = $(engine_test_flags)

testing_engine_peer_test_LDADD = $(engine_test_libs)
testing_engine_peer_test_LDFLAGS = $(engine_test_flags)

testing_engine_undo_test_LDADD = $(engine_test_libs)
testing_engine_undo_test_LDFLAGS = $(engine_test_flags) -Wl,--wrap=fopen

testing_engine_plan_test_LDADD = $(engine_test_libs)
testing_engine_plan_test_LDFLAGS = $(engine_test_flags)

testing_engine_topology_test_LDADD = $(engine_test_libs)
testing_engine_topology_test_LDFLAGS = $(engine_test_flags)

testing_engine_trace_test_SOURCES = src/engine/engine.c testing/engine/json.c \
	testing/engine/json.h testing/engine/trace_test.c
## Its own flags keep its object of engine.c apart from the module's.
testing_engine_trace_test_CPPFLAGS = $(AM_CPPFLAGS)
testing_engine_trace_test_LDADD = $(engine_test_libs)
testing_engine_trace_test_LDFLAGS = $(engine_test_flags)
