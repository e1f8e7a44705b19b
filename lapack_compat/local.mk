libluge_la_SOURCES += %D%/bare.c %D%/bare.h %D%/exports.h %D%/fortran.c %D%/lapacke.c \
	%D%/mkl/batch.c %D%/mkl/call.c %D%/mkl/call.h %D%/mkl/sort.c %D%/mkl/sort.h
