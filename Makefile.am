## One non-recursive build. Each part lists its own files in a fragment, included at the end.
ACLOCAL_AMFLAGS = -I build-aux/m4
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/include -I$(srcdir)/src -Isrc -I$(srcdir) \
	$(HWLOC_CFLAGS)
AM_CFLAGS = -std=c11 -fvisibility=hidden -Wall -Wextra -Wshadow -Wstrict-prototypes \
	-Wmissing-prototypes
AM_NVCCFLAGS = -std=c++17 --forward-unknown-to-host-compiler $(CUDA_GENCODE) -Xfatbin=-compress-all \
	-fvisibility=hidden -fno-exceptions -fno-threadsafe-statics -Xcompiler=-Wall,-Wextra
if WERROR
AM_CFLAGS += -Werror
AM_NVCCFLAGS += -Werror=all-warnings -Xcompiler=-Werror
endif

if WITH_CUDA
AM_CPPFLAGS += $(CUDA_CPPFLAGS)
AM_DISTCHECK_CONFIGURE_FLAGS = --with-cuda --with-cuda-arch=90 NVCC='$(NVCC)'
else
AM_DISTCHECK_CONFIGURE_FLAGS = --without-cuda
endif

include_HEADERS = include/luge.h
lib_LTLIBRARIES =
noinst_LTLIBRARIES =
bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
check_LTLIBRARIES =
TESTS =
CLEANFILES =
EXTRA_DIST = LICENSE NEWS.md README.md docs quickstart

TEST_EXTENSIONS = .sh
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
SH_LOG_DRIVER = $(LOG_DRIVER)
AM_TESTS_ENVIRONMENT = export top_srcdir='$(abs_top_srcdir)' top_builddir='$(abs_top_builddir)' \
	LUGE_TUNING=none LUGE_DEFAULTS=none;

include src/local.mk
include lapack_compat/local.mk
include packaging/local.mk
include examples/local.mk
include testing/local.mk
include testing/external/callers/local.mk
include testing/external/scalapack/local.mk
include testing/unit/cpu/local.mk
include testing/unit/engine/local.mk
include testing/unit/cuda/local.mk
include testing/interpose/front/local.mk
include testing/interpose/faults/local.mk
include testing/unit/fuzz/local.mk
include testing/routines/properties/local.mk
include testing/interpose/soak/local.mk
include testing/interpose/hosts/local.mk
include testing/unit/ranks/local.mk
include testing/unit/green/local.mk
include testing/install/local.mk
include testing/tools/local.mk
include testing/tools/answers/local.mk
include testing/unit/tuning/local.mk
include testing/unit/search/local.mk
