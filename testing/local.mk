check_LTLIBRARIES += testing/libtap.la
testing_libtap_la_SOURCES = testing/tap.c testing/tap.h

## Matrices and test ratios. A program that links this also needs src/libbase.la.
check_LTLIBRARIES += testing/libsupport.la
testing_libsupport_la_SOURCES = testing/support/families.c testing/support/families.h \
	testing/support/matrix.c testing/support/matrix.h testing/support/random.h \
	testing/support/ratios.c testing/support/ratios.h
testing_libsupport_la_CPPFLAGS = $(AM_CPPFLAGS) $(OPENBLAS_CFLAGS)
testing_libsupport_la_LIBADD = $(OPENBLAS_LIBS) -lm
