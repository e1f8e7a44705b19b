## Random calls. The soak shares them.
check_PROGRAMS += %D%/property_test
TESTS += %D%/property_test
%C%_property_test_SOURCES = %D%/property_test.c %D%/sample.c %D%/sample.h
%C%_property_test_LDADD = $(harness_libs)
%C%_property_test_LDFLAGS = $(harness_flags)
