## The CUDA back end, as part of the engine.
cuda_kernels = src/cuda/architectures.cu \
	src/cuda/copy.cu src/cuda/elementwise.cu src/cuda/leaf.cu src/cuda/norm.cu src/cuda/solve.cu \
	src/cuda/swaps.cu src/cuda/tall_column.cu src/cuda/batch/block_factor.cu \
	src/cuda/batch/block_invert.cu src/cuda/batch/block_solve.cu src/cuda/batch/full.cu \
	src/cuda/batch/warp_factor.cu src/cuda/batch/warp_invert.cu src/cuda/batch/warp_solve.cu \
	src/cuda/peaks.cu src/cuda/product/in_double.cu src/cuda/product/in_single.cu
if WITH_CUDA
src_libengine_la_SOURCES += $(cuda_kernels) \
	src/cuda/backend.c src/cuda/backend.h src/cuda/check.c src/cuda/check.h \
	src/cuda/architectures.h src/cuda/type.h src/cuda/context.c \
	src/cuda/context.h src/cuda/facts.c src/cuda/facts.h src/cuda/gemm.c src/cuda/gemm.h \
	src/cuda/kernels.h src/cuda/leaf_exchange.cuh src/cuda/letter.cuh src/cuda/moves.cuh \
	src/cuda/number.cuh src/cuda/pivot.cuh src/cuda/stream.c src/cuda/stream.h \
	src/cuda/strided.cuh src/cuda/forks.h src/cuda/resident.c src/cuda/resident.h src/cuda/batch/block.cuh \
	src/cuda/batch/block_factor.cuh src/cuda/batch/launch.c src/cuda/batch/launch.h \
	src/cuda/batch/member.cuh src/cuda/batch/row.cuh src/cuda/batch/rules.cuh \
	src/cuda/shared_room.cuh src/cuda/batch/substitute.cuh src/cuda/batch/team.cuh \
	src/cuda/batch/warp.cuh src/cuda/batch/warp_factor.cuh src/cuda/peaks.h \
	src/cuda/product/feed.cuh src/cuda/product/kernel.cuh src/cuda/product/launch.c \
	src/cuda/product/launch.h src/cuda/product/target.cuh \
	src/cuda/product/variant.h src/cuda/product/warp_tile.cuh
src_libengine_la_LIBADD += $(CUDA_LIBS)
## Here and not above: libtool drops -R from a convenience library.
libluge_engine_la_LDFLAGS += $(CUDA_RPATH)
endif

nvcc_says = $(nvcc_says_@AM_V@)
nvcc_says_ = $(nvcc_says_@AM_DEFAULT_V@)
nvcc_says_0 = @echo "  NVCC    " $@;

.cu.lo:
	$(nvcc_says)$(LIBTOOL) $(AM_V_lt) --tag=CC --mode=compile $(NVCC) $(DEFS) $(DEFAULT_INCLUDES) \
	  $(AM_CPPFLAGS) $(CPPFLAGS) $(AM_NVCCFLAGS) $(NVCCFLAGS) -MMD -MP -MT $@ -MF $*.d -c -o $@ $<

-include $(cuda_kernels:.cu=.d)
CLEANFILES += $(cuda_kernels:.cu=.d)
