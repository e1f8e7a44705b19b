src_libbase_la_SOURCES += %D%/caller_state.c %D%/caller_state.h %D%/clock.h %D%/cores.c \
	%D%/descriptors.c %D%/descriptors.h %D%/loader.c %D%/loader.h %D%/quota.c %D%/quota.h \
	%D%/rank.c %D%/rank.h %D%/segment.c %D%/segment.h \
	%D%/thread.c %D%/thread.h %D%/thread_budget.c %D%/thread_budget.h \
	%D%/thread_limit.c %D%/thread_limit.h
src_libfront_la_SOURCES += %D%/loading.c %D%/loading.h %D%/objects.c %D%/objects.h
libluge_la_SOURCES += %D%/exit_watch.c %D%/exit_watch.h %D%/headroom.c
src_libengine_la_SOURCES += %D%/daemon.c %D%/daemon.h %D%/process_watch.c %D%/process_watch.h
