## What ./quickstart demo runs. It links the system's LAPACK, and not luge.
noinst_PROGRAMS += examples/plain_lapack
examples_plain_lapack_LDADD = $(OPENBLAS_LIBS)
EXTRA_DIST += quickstart
