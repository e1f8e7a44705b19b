src_libengine_la_SOURCES += %D%/file.c %D%/file.h %D%/keys.c %D%/keys.h %D%/save.c %D%/text.c \
	%D%/text.h %D%/tuning.c %D%/tuning.h
