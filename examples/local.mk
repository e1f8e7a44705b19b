## What ./quickstart demo runs. It links the system's LAPACK, and not luge.
noinst_PROGRAMS += examples/plain_lapack
examples_plain_lapack_LDADD = $(OPENBLAS_LIBS)

## testing/install/ and testing/external/callers/ build and run the others.
if WITH_CUDA
check_PROGRAMS += examples/resident_batch
examples_resident_batch_LDADD = libluge.la $(CUDA_LIBS) -lm
examples_resident_batch_LDFLAGS = -no-install $(CUDA_RPATH)
endif

examplesdir = $(docdir)/examples
dist_examples_DATA = examples/CMakeLists.txt examples/distributed.f90 \
	examples/native.c examples/native.f90 \
	examples/plain_lapack.c examples/resident_batch.c examples/solver.R examples/solver.f90 \
	examples/solver.jl examples/solver.m examples/solver.py
