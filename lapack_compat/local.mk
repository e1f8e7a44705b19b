libluge_la_SOURCES += %D%/bare.c %D%/bare.h %D%/exports.c %D%/getc2.c %D%/getc2.h \
	%D%/intercept.c %D%/intercept.h %D%/lapacke.c %D%/lapacke.h %D%/lapacke_adapter.c \
	%D%/lapacke_adapter.h %D%/lapacke_call.c %D%/lapacke_call.h %D%/lapacke_exports.c %D%/mkl.c \
	%D%/mkl.h %D%/mkl_call.c %D%/mkl_call.h %D%/mkl_sort.c %D%/mkl_sort.h %D%/named_batch.c \
	%D%/named_batch.h %D%/nan.h %D%/workspace.h
