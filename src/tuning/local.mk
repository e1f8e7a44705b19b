src_libengine_la_SOURCES += %D%/file.c %D%/file.h %D%/keys.c %D%/save.c %D%/text.c %D%/text.h \
	%D%/tuning.h
