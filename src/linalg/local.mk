src_libengine_la_SOURCES += %D%/algorithms.c %D%/algorithms.h %D%/batch/batch_pipeline.c \
	%D%/batch/batch_pipeline.h %D%/batch/getc2_large.c %D%/batch/getc2_large.h \
	%D%/lu/elimination.c %D%/lu/elimination.h %D%/lu/gauss_jordan.c \
	%D%/lu/geinv.c %D%/lu/gesv.c %D%/lu/getrf.c %D%/lu/getrf.h %D%/lu/getri.c %D%/lu/getri.h \
	%D%/lu/getrs.c %D%/lu/getrs.h %D%/lu/inverse_check.c %D%/lu/inverse_check.h %D%/lu/lu_panel.c \
	%D%/lu/lu_panel.h %D%/lu/permutation.c %D%/lu/permutation.h %D%/sweep.c %D%/sweep.h
