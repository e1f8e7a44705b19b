src_libbase_la_SOURCES += %D%/batch_speeds.h %D%/node_report.h
src_libfront_la_SOURCES += %D%/offload.c %D%/offload.h %D%/offload_batch.c %D%/offload_batch.h
