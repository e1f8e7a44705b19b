src_libbase_la_SOURCES += %D%/arguments.c %D%/arguments.h %D%/call.c %D%/call.h %D%/routine.h \
	%D%/signature.c %D%/signature.h %D%/stand_in.c %D%/stand_in.h

## What is made from the list of routines.
nodist_src_libbase_la_SOURCES = %D%/rows.c
nodist_libluge_la_SOURCES = %D%/exports.c
nodist_libluge_blas_la_SOURCES = %D%/blas_exports.c
from_routines = %D%/list.h %D%/rows.c %D%/exports.c %D%/blas_exports.c
BUILT_SOURCES = %D%/list.h
$(from_routines): build-aux/routines.awk %D%/routines.def
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(AWK) -v version=$(VERSION) -v part=$(basename $(@F)) \
	  -f $^ >$@.new && mv $@.new $@
CLEANFILES += $(from_routines)
EXTRA_DIST += build-aux/routines.awk %D%/routines.def
