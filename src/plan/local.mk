## Tuning results: what they are, their file, and putting them in force.
src_libengine_la_SOURCES += src/plan/tuning.c src/plan/tuning.h \
	src/engine/node_tuning.c src/engine/node_tuning.h
