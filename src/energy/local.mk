src_libengine_la_SOURCES += %D%/cpufreq.c %D%/cpufreq.h %D%/pacer.c %D%/pacer.h %D%/throttle.c \
	%D%/throttle.h
