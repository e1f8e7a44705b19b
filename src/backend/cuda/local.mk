## The CUDA back end, as part of the engine.
cuda_kernels = %D%/architectures.cu %D%/elementwise.cu %D%/lacpy.cu %D%/laswp.cu \
	%D%/norm.cu %D%/trsm.cu %D%/getf2/tall_column.cu %D%/getf2/sgetf2.cu \
	%D%/getf2/dgetf2.cu %D%/getf2/cgetf2.cu %D%/getf2/zgetf2.cu %D%/batch/block_factor.cu \
	%D%/batch/block_invert.cu %D%/batch/block_solve.cu %D%/batch/full.cu %D%/batch/warp_factor.cu \
	%D%/batch/warp_invert.cu %D%/batch/warp_solve.cu %D%/peaks.cu %D%/gemm/in_double.cu \
	%D%/gemm/in_single.cu %D%/potf2.cu %D%/lasyf.cu %D%/syconv.cu %D%/batch/warp_potrf.cu
if WITH_CUDA
src_libengine_la_SOURCES += $(cuda_kernels) %D%/backend.c %D%/backend.h %D%/check.c %D%/check.h \
	%D%/context.c %D%/context.h %D%/cublas_gemm.c %D%/cublas_gemm.h %D%/kernels.h \
	%D%/getf2/exchange.cuh %D%/getf2/kernel.cuh %D%/getf2/launch.c %D%/getf2/offer.cuh \
	%D%/getf2/rows.cuh %D%/moves.cuh %D%/number.cuh %D%/pivot.cuh %D%/stream.c \
	%D%/stream.h %D%/pinned.c %D%/pinned.h %D%/pivot_block.cuh \
	%D%/strided.cuh %D%/resident.c %D%/batch/block.cuh %D%/batch/block_factor.cuh \
	%D%/batch/launch.c %D%/batch/member.cuh %D%/batch/row.cuh %D%/batch/rules.cuh \
	%D%/shared_memory.cuh %D%/batch/substitute.cuh %D%/batch/team.cuh %D%/batch/warp.cuh \
	%D%/batch/warp_factor.cuh %D%/gemm/feed.cuh %D%/gemm/kernel.cuh %D%/gemm/launch.c \
	%D%/gemm/launch.h %D%/gemm/target.cuh %D%/gemm/variant.h %D%/gemm/warp_tile.cuh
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
