## MPI jobs. The tests make up their own, even if they run inside one.
AM_TESTS_ENVIRONMENT += unset OMP_NUM_THREADS OMP_THREAD_LIMIT OPENBLAS_NUM_THREADS \
	GOTO_NUM_THREADS MKL_NUM_THREADS BLIS_NUM_THREADS OMPI_COMM_WORLD_LOCAL_RANK \
	OMPI_COMM_WORLD_LOCAL_SIZE MPI_LOCALRANKID MPI_LOCALNRANKS SLURM_STEP_TASKS_PER_NODE \
	PALS_LOCAL_RANKID PALS_LOCAL_SIZE PMI_LOCAL_RANK PMI_LOCAL_SIZE FLUX_TASK_LOCAL_ID;

check_PROGRAMS += %D%/ranks_test
%C%_ranks_test_SOURCES = %D%/assignment.c %D%/launchers.c %D%/machines.c %D%/mock_binding.c \
	%D%/ranks_test.c %D%/ranks_test.h
%C%_ranks_test_LDADD = testing/libtap.la src/libengine.la
%C%_ranks_test_LDFLAGS = $(engine_test_flags) $(mock_binding_flags) -Wl,--wrap=quota_limit

rank_scripts = %D%/cards.sh %D%/mpirun.sh %D%/one_card.sh
TESTS += %D%/ranks_test $(rank_scripts)
EXTRA_DIST += $(rank_scripts) %D%/common.sh %D%/.clang-tidy

if WITH_CUDA
## Linked with the archive itself, as the engine in testing/interpose/faults/ is.
check_LTLIBRARIES += %D%/mock_gpu_engine.la
%C%_mock_gpu_engine_la_SOURCES = src/engine/engine.c %D%/mock_binding.c %D%/mock_gpus.c
%C%_mock_gpu_engine_la_CPPFLAGS = $(AM_CPPFLAGS)
%C%_mock_gpu_engine_la_LIBADD = $(testing_interpose_faults_host_engine_la_LIBADD)
%C%_mock_gpu_engine_la_DEPENDENCIES = src/libengine.la
%C%_mock_gpu_engine_la_LDFLAGS = $(testing_interpose_faults_host_engine_la_LDFLAGS) \
	$(mock_binding_flags)

check_PROGRAMS += %D%/holder
%C%_holder_LDADD = $(engine_test_libs)
%C%_holder_LDFLAGS = $(engine_test_flags)
endif
