src_libengine_la_SOURCES += %D%/backend.c %D%/backend.h %D%/deferred_queue.c \
	%D%/deferred_queue.h %D%/execute.c %D%/ldl.c %D%/ldl.h
