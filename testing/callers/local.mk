## A program built against the frozen luge.h.
check_PROGRAMS += testing/callers/abi_test
testing_callers_abi_test_SOURCES = testing/callers/abi_test.c testing/callers/frozen/luge.h \
	testing/callers/same_header.c
testing_callers_abi_test_LDADD = testing/libtap.la src/libbase.la libluge.la -lm

## lapacke.sh preloads a LAPACKE into this program, which links none. oneMKL counts on its libm.
check_PROGRAMS += testing/callers/lapacke_client
testing_callers_lapacke_client_LDADD = src/libbase.la -lm
testing_callers_lapacke_client_LDFLAGS = -export-dynamic -Wl,--no-as-needed,-lm

callers_scripts = testing/callers/lapacke.sh testing/callers/compiled.sh \
	testing/callers/interpreted.sh testing/callers/onemkl.sh
TESTS += testing/callers/abi_test $(callers_scripts)
EXTRA_DIST += $(callers_scripts) testing/callers/libraries.sh testing/callers/solver.c \
	testing/front/libluge.symbols testing/front/libluge-engine.symbols
## What compiled.sh builds.
CLEANFILES += testing/callers/built-*
