src_libbase_la_SOURCES += %D%/arguments.c %D%/arguments.h %D%/batch.c %D%/batch.h \
	%D%/batch_arguments.c %D%/batch_arguments.h %D%/call.c %D%/call.h %D%/flops.h
