src_libbase_la_SOURCES += %D%/node_report.h %D%/rates.c %D%/rates.h
src_libfront_la_SOURCES += %D%/offload.c %D%/offload.h
