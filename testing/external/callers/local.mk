## A program built against the frozen luge.h.
check_PROGRAMS += %D%/abi_test
%C%_abi_test_SOURCES = %D%/abi_test.c %D%/frozen/luge.h %D%/same_header.c
%C%_abi_test_LDADD = testing/libtap.la src/libbase.la libluge.la -lm

## lapacke.sh preloads a LAPACKE into this program, which links none. oneMKL counts on its libm.
check_PROGRAMS += %D%/lapacke_client
%C%_lapacke_client_LDADD = src/libbase.la -lm
%C%_lapacke_client_LDFLAGS = -export-dynamic -Wl,--no-as-needed,-lm

check_PROGRAMS += %D%/lange_client
%C%_lange_client_LDADD = $(%C%_lapacke_client_LDADD)
%C%_lange_client_LDFLAGS = $(%C%_lapacke_client_LDFLAGS)

check_PROGRAMS += %D%/blas_client
%C%_blas_client_LDFLAGS = $(%C%_lapacke_client_LDFLAGS)

callers_scripts = %D%/blas.sh %D%/lange.sh %D%/lapacke.sh %D%/compiled.sh %D%/interpreted.sh %D%/onemkl.sh
TESTS += %D%/abi_test $(callers_scripts)
EXTRA_DIST += $(callers_scripts) %D%/libraries.sh %D%/solver.c %D%/f2c_lange.c \
	testing/interpose/front/libluge.symbols testing/interpose/front/libluge-blas.symbols \
	testing/interpose/front/libluge-scalapack.symbols testing/interpose/front/libluge-engine.symbols
## What compiled.sh builds.
CLEANFILES += %D%/built-*
