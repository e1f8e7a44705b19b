src_libengine_la_SOURCES += %D%/arena.c %D%/arena.h %D%/batch_looped.c %D%/devices.c %D%/driver.c \
	%D%/driver.h %D%/executor.c %D%/executor.h %D%/node.c %D%/node.h %D%/node_tuning.c \
	%D%/probe/calibrate.c %D%/probe/kernel_operands.c %D%/probe/kernel_operands.h \
	%D%/probe/kernel_timer.c %D%/probe/kernel_timer.h %D%/probe/predict.c %D%/probe/simulation.h \
	%D%/probe/tuning_entries.c %D%/probe/tuning_entries.h %D%/run.c %D%/run.h %D%/run_batch.c
