src_libengine_la_SOURCES += %D%/backend.h %D%/batch.c %D%/batch.h %D%/machine.c %D%/machine.h \
	%D%/monitor.h %D%/op.h %D%/queue.c %D%/queue.h %D%/shapes.h %D%/trace.c %D%/trace.h
