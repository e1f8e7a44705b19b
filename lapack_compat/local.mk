## src/base/, shared by libluge.so, the engine and the command.
noinst_LTLIBRARIES += src/libbase.la
src_libbase_la_SOURCES = src/base/call.c src/base/call.h src/base/clock.h src/base/scalar.c \
	src/base/scalar.h src/base/settings.h src/base/status.h src/base/view.h
