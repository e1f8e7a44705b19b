src_libbase_la_SOURCES += %D%/bounds.h %D%/cmplx.h %D%/integer.h %D%/nan.h %D%/region.h %D%/square_root.h %D%/scalar.c %D%/scalar.h \
	%D%/status.h %D%/text.c %D%/text.h %D%/view.h
src_libengine_la_SOURCES += %D%/blas.h
