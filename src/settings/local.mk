src_libbase_la_SOURCES += %D%/file_name.c %D%/file_name.h %D%/settings.c %D%/settings.h
