libluge_la_SOURCES += %D%/bare.c %D%/bare.h %D%/bare_enter.c %D%/blas.h %D%/exports.h \
	%D%/fortran.c %D%/lapacke.c %D%/mkl/batch.c %D%/mkl/call.c %D%/mkl/call.h %D%/mkl/sort.c \
	%D%/mkl/sort.h
libluge_blas_la_SOURCES = %D%/bare_enter.c %D%/blas.c
libluge_la_SOURCES += %D%/scalapack/arguments.c %D%/scalapack/arguments.h %D%/scalapack/blacs.c \
	%D%/scalapack/blacs.h %D%/scalapack/entry.h %D%/scalapack/gather.c %D%/scalapack/gather.h \
	%D%/scalapack/serve.c
libluge_scalapack_la_SOURCES = %D%/scalapack/names.c
