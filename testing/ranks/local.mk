## MPI jobs. The tests make up their own, even if they run inside one.
AM_TESTS_ENVIRONMENT += unset OMP_NUM_THREADS OMP_THREAD_LIMIT OPENBLAS_NUM_THREADS \
	GOTO_NUM_THREADS MKL_NUM_THREADS BLIS_NUM_THREADS OMPI_COMM_WORLD_LOCAL_RANK \
	OMPI_COMM_WORLD_LOCAL_SIZE MPI_LOCALRANKID MPI_LOCALNRANKS SLURM_STEP_TASKS_PER_NODE;

check_PROGRAMS += testing/ranks/ranks_test
testing_ranks_ranks_test_SOURCES = testing/ranks/dealing.c testing/ranks/launchers.c \
	testing/ranks/machines.c testing/ranks/mock_binding.c testing/ranks/ranks_test.c \
	testing/ranks/ranks_test.h
testing_ranks_ranks_test_LDADD = testing/libtap.la src/libengine.la
testing_ranks_ranks_test_LDFLAGS = $(engine_test_flags) -Wl,--wrap=hwloc_get_cpubind,--wrap=quota_limit

rank_scripts = testing/ranks/cards.sh testing/ranks/mpirun.sh testing/ranks/one_card.sh
TESTS += testing/ranks/ranks_test $(rank_scripts)
EXTRA_DIST += $(rank_scripts) testing/ranks/common.sh testing/ranks/.clang-tidy

if WITH_CUDA
## Linked with the archive itself, as the engine in testing/faults/ is.
check_LTLIBRARIES += testing/ranks/carded_engine.la
testing_ranks_carded_engine_la_SOURCES = src/engine/engine.c testing/ranks/mock_binding.c \
	testing/ranks/mock_cards.c
testing_ranks_carded_engine_la_CPPFLAGS = $(AM_CPPFLAGS)
testing_ranks_carded_engine_la_LIBADD = $(testing_faults_host_engine_la_LIBADD)
testing_ranks_carded_engine_la_DEPENDENCIES = src/libengine.la
testing_ranks_carded_engine_la_LDFLAGS = $(testing_faults_host_engine_la_LDFLAGS) \
	-Wl,--wrap=fopen,--wrap=hwloc_get_cpubind

check_PROGRAMS += testing/ranks/holder
testing_ranks_holder_LDADD = $(engine_test_libs)
testing_ranks_holder_LDFLAGS = $(engine_test_flags)
endif
