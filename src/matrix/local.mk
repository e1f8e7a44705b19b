src_libengine_la_SOURCES += %D%/batch_slot.h %D%/cyclic.h %D%/lane.c %D%/lane.h %D%/matrix.c \
	%D%/matrix.h %D%/batch_slot.c %D%/panel.c %D%/panel.h %D%/staging.c %D%/staging.h \
	%D%/steal_run.c %D%/steal_run.h %D%/workspace.c %D%/workspace.h
