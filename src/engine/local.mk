src_libengine_la_SOURCES += %D%/arena.c %D%/arena.h %D%/batch_looped.c %D%/batch_looped.h \
	%D%/driver.c %D%/driver.h %D%/node.c %D%/node.h %D%/node_gpus.c %D%/node_gpus.h \
	%D%/node_start.c %D%/node_start.h %D%/node_tuning.c %D%/node_tuning.h %D%/peer_links.c \
	%D%/peer_links.h %D%/probe/calibrate.c %D%/probe/calibrate.h %D%/probe/kernel_operands.c \
	%D%/probe/kernel_operands.h %D%/probe/kernel_timer.c %D%/probe/kernel_timer.h \
	%D%/probe/peaks.c %D%/probe/peaks.h %D%/probe/predict.c %D%/probe/predict.h \
	%D%/probe/tuning_entries.c %D%/probe/tuning_entries.h %D%/resident_tuning.c \
	%D%/resident_tuning.h %D%/run.c %D%/run.h %D%/run_batch.c %D%/run_batch.h
