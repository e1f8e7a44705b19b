src_libengine_la_SOURCES += %D%/engine_pool.c %D%/engine_pool.h %D%/gpu_assignment.c \
	%D%/rank_placement.c %D%/rank_placement.h %D%/topology.c %D%/topology.h
