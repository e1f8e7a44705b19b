check_LTLIBRARIES += testing/libtap.la
testing_libtap_la_SOURCES = testing/tap.c testing/tap.h
