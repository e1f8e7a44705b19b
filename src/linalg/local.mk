src_libengine_la_SOURCES += %D%/algorithms.c %D%/algorithms.h %D%/batch/batch_pipeline.c \
	%D%/batch/batch_pipeline.h %D%/lu/inverse.c %D%/lu/gauss_jordan.c %D%/lu/geinv.c %D%/lu/gesv.c \
	%D%/lu/getrf.c %D%/lu/lu.h %D%/lu/getri.c %D%/lu/inverse.h %D%/lu/getrs.c \
	%D%/lu/inverse_check.c %D%/lu/lu_panel.c %D%/lu/getrf_alone.c %D%/sweep.c %D%/sweep.h \
	%D%/condition/condition.c %D%/condition/norm.c %D%/condition/norm.h %D%/product.c \
	%D%/triangular/substitute.c %D%/triangular/substitute.h %D%/triangular/trsm.c \
	%D%/triangular/trtri.c %D%/cholesky/cholesky.h %D%/cholesky/posv.c %D%/cholesky/potrf.c \
	%D%/cholesky/potri.c %D%/indefinite/ldl.c %D%/indefinite/ldl.h %D%/indefinite/sytrf.c \
	%D%/indefinite/sytri.c
