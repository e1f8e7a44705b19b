libluge_la_SOURCES += %D%/bare.c %D%/bare.h %D%/bare_enter.c %D%/blas.h %D%/exports.h \
	%D%/fortran.c %D%/lapacke.c %D%/mkl/batch.c %D%/mkl/call.c %D%/mkl/call.h %D%/mkl/sort.c \
	%D%/mkl/sort.h
libluge_blas_la_SOURCES = %D%/bare_enter.c %D%/blas.c
libluge_scalapack_la_SOURCES = %D%/scalapack.c
