src_libbase_la_SOURCES += %D%/environment.c %D%/file_name.c %D%/file_name.h %D%/settings.c \
	%D%/settings.h %D%/spelling.c %D%/spelling.h
