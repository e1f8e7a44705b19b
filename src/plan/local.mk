src_libengine_la_SOURCES += %D%/batch_plan.c %D%/batch_plan.h %D%/layout.c %D%/layout.h %D%/plan.c \
	%D%/plan.h %D%/steal_plan.c %D%/steal_plan.h %D%/tiling.c %D%/tiling.h
