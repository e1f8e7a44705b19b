## The libraries. Each folder's local.mk says which of its files go into which.
##
##   libbase    needs libc alone, and is in everything
##   libdense   the CPU code that libluge.so shares with the engine; needs libbase
##   libfront   what the command shares with libluge.so; needs libbase and libluge.la
##   libcpu     the engine's own CPU code
##   libengine  built once, for the module and for the white-box tests
noinst_LTLIBRARIES += src/libbase.la src/libdense.la src/libfront.la src/libcpu.la src/libengine.la
src_libbase_la_SOURCES =
src_libdense_la_SOURCES =
src_libfront_la_SOURCES =
src_libcpu_la_SOURCES =
src_libengine_la_SOURCES =
src_libfront_la_LIBADD = src/libdense.la
src_libcpu_la_LIBADD = src/libdense.la
src_libengine_la_LIBADD = src/libcpu.la src/libbase.la $(HWLOC_LIBS) -lm

## The CPU kernels need fused multiply-adds and vectorised loops, but no OpenMP runtime.
## clang would warn of each loop that it leaves as it is.
src_libdense_la_CFLAGS = $(AM_CFLAGS) -ffp-contract=fast -fopenmp-simd -Wno-pass-failed
src_libcpu_la_CFLAGS = $(src_libdense_la_CFLAGS)

AM_CPPFLAGS += -DBIN_TO_LIB='"$(BIN_TO_LIB)"' -DLIBEXEC_TO_LIB='"$(LIBEXEC_TO_LIB)"' \
	-DLUGE_SYSCONFDIR='"$(sysconfdir)"'

## nodelete: luge's threads and the providers outlive any plug-in that brought luge in.
lib_LTLIBRARIES += libluge.la
libluge_la_SOURCES =
libluge_la_LIBADD = src/libfront.la src/libbase.la
libluge_la_LDFLAGS = -version-info 0:0:0 -Wl,-z,nodelete

## BLAS's names are apart, so that a program that is relinked with libluge.so keeps its own BLAS.
lib_LTLIBRARIES += libluge-blas.la
libluge_blas_la_LIBADD = libluge.la
libluge_blas_la_LDFLAGS = $(libluge_la_LDFLAGS) -Wl,-rpath,'$$ORIGIN'

## So are ScaLAPACK's.
lib_LTLIBRARIES += libluge-scalapack.la
libluge_scalapack_la_LIBADD = libluge.la
libluge_scalapack_la_LDFLAGS = $(libluge_blas_la_LDFLAGS)

## And those that only `luge run` loads, to time them.
lib_LTLIBRARIES += libluge-timer.la
libluge_timer_la_LIBADD = libluge.la
libluge_timer_la_LDFLAGS = $(libluge_blas_la_LDFLAGS)

## The module lies beside libluge.so, in the build tree and once installed.
lib_LTLIBRARIES += libluge-engine.la
libluge_engine_la_SOURCES = src/engine/engine.c
libluge_engine_la_LIBADD = src/libengine.la
libluge_engine_la_LDFLAGS = -module -avoid-version -Wl,-z,defs -Wl,-z,nodelete $(HWLOC_RPATH) \
	-Wl,--version-script=$(srcdir)/src/engine/exports.map
EXTRA_libluge_engine_la_DEPENDENCIES = src/engine/exports.map
EXTRA_DIST += src/engine/exports.map

include src/base/local.mk
include src/os/local.mk
include src/settings/local.mk
include src/routine/local.mk
include src/node/local.mk
include src/cpu/local.mk
include src/model/local.mk
include src/front/local.mk
include src/device/local.mk
include src/backend/host/local.mk
include src/backend/sim/local.mk
include src/backend/cuda/local.mk
include src/tuning/local.mk
include src/plan/local.mk
include src/energy/local.mk
include src/matrix/local.mk
include src/linalg/local.mk
include src/engine/local.mk
include src/tools/local.mk
