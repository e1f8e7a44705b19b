## The engine's parts, from inside. These programs link it statically, so they run wherever they
## are copied.
check_LTLIBRARIES += %D%/libfixture.la
%C%_libfixture_la_SOURCES = %D%/fixture.c %D%/fixture.h

engine_test_libs = %D%/libfixture.la src/libengine.la $(harness_libs)
if WITH_CUDA
engine_test_flags = $(CUDA_RPATH)
endif

engine_tests = %D%/batch_failure_test %D%/batch_plan_test %D%/batch_seeded_test \
	%D%/cyclic_test %D%/failure_test %D%/kernels_test %D%/panel_test %D%/plan_test %D%/queue_test \
	%D%/lone_lu_test %D%/start_test \
	%D%/seeded_test %D%/topology_test %D%/trace_test %D%/peer_test %D%/undo_test \
	%D%/executor_test
check_PROGRAMS += $(engine_tests)
TESTS += $(engine_tests)

%C%_queue_test_SOURCES = %D%/operand.c %D%/operand.h %D%/queue_arithmetic.c %D%/queue_cases.h \
	%D%/queue_elements.c %D%/queue_order.c %D%/queue_swaps.c %D%/queue_leaves.c %D%/queue_test.c
%C%_queue_test_LDADD = $(engine_test_libs)
%C%_queue_test_LDFLAGS = $(engine_test_flags)

%C%_lone_lu_test_LDADD = $(engine_test_libs)
%C%_lone_lu_test_LDFLAGS = $(engine_test_flags)
%C%_start_test_LDADD = $(engine_test_libs)
%C%_start_test_LDFLAGS = $(engine_test_flags)
%C%_seeded_test_LDADD = $(engine_test_libs)
%C%_seeded_test_LDFLAGS = $(engine_test_flags)

leak_flags = -Wl,--wrap=malloc,--wrap=calloc,--wrap=aligned_alloc,--wrap=free

%C%_failure_test_SOURCES = %D%/leaks.c %D%/failure_test.c
%C%_failure_test_LDADD = $(engine_test_libs)
%C%_failure_test_LDFLAGS = $(engine_test_flags) $(leak_flags)

## So that small members can take the way of large ones.
batch_flags = $(engine_test_flags) -Wl,--wrap=batch_suits_pipeline

%C%_batch_seeded_test_LDADD = $(engine_test_libs)
%C%_batch_seeded_test_LDFLAGS = $(batch_flags)

%C%_batch_failure_test_SOURCES = %D%/leaks.c %D%/batch_failure_test.c
%C%_batch_failure_test_LDADD = $(engine_test_libs)
%C%_batch_failure_test_LDFLAGS = $(batch_flags) $(leak_flags)

%C%_batch_plan_test_LDADD = $(engine_test_libs)
%C%_batch_plan_test_LDFLAGS = $(engine_test_flags)

%C%_cyclic_test_LDADD = $(engine_test_libs)
%C%_cyclic_test_LDFLAGS = $(engine_test_flags)

%C%_executor_test_LDADD = src/libengine.la testing/libtap.la
%C%_executor_test_LDFLAGS = $(engine_test_flags) -Wl,--wrap=algorithm_run

%C%_kernels_test_LDADD = $(engine_test_libs)
%C%_kernels_test_LDFLAGS = $(engine_test_flags)

%C%_panel_test_LDADD = $(engine_test_libs)
%C%_panel_test_LDFLAGS = $(engine_test_flags)

%C%_peer_test_LDADD = $(engine_test_libs)
%C%_peer_test_LDFLAGS = $(engine_test_flags)

%C%_undo_test_LDADD = $(engine_test_libs)
%C%_undo_test_LDFLAGS = $(engine_test_flags) -Wl,--wrap=fopen

%C%_plan_test_LDADD = $(engine_test_libs)
%C%_plan_test_LDFLAGS = $(engine_test_flags)

mock_binding_flags = -Wl,--wrap=hwloc_get_cpubind,--wrap=hwloc_linux_read_path_as_cpumask
%C%_topology_test_SOURCES = %D%/topology_test.c testing/unit/ranks/mock_binding.c
%C%_topology_test_LDADD = $(engine_test_libs)
%C%_topology_test_LDFLAGS = $(engine_test_flags) $(mock_binding_flags)

%C%_trace_test_SOURCES = src/engine/engine.c %D%/trace_test.c
## Its own flags keep its object of engine.c apart from the module's.
%C%_trace_test_CPPFLAGS = $(AM_CPPFLAGS)
%C%_trace_test_LDADD = $(engine_test_libs)
%C%_trace_test_LDFLAGS = $(engine_test_flags)
