## Tuning results: what they are, their file, and putting them in force.
AM_CPPFLAGS += -DLUGE_SYSCONFDIR='"$(sysconfdir)"'
src_libengine_la_SOURCES += src/plan/tuning.c src/plan/tuning.h src/plan/tuning_file.c \
	src/plan/tuning_file.h src/plan/tuning_keys.c src/plan/tuning_keys.h src/plan/tuning_save.c \
	src/plan/tuning_save.h src/plan/tuning_text.c src/plan/tuning_text.h \
	src/engine/node_tuning.c src/engine/node_tuning.h src/engine/resident_tuning.c \
	src/engine/resident_tuning.h

## A rank's cards, and starting them.
src_libengine_la_SOURCES += src/plan/deal.c src/plan/deal.h src/engine/node_cards.c \
	src/engine/node_cards.h src/engine/node_start.c src/engine/node_start.h
