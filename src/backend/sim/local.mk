src_libengine_la_SOURCES += %D%/cost.c %D%/event_loop.c %D%/event_loop.h %D%/prediction.h \
	%D%/simulator.c %D%/simulator.h
