src_libdense_la_SOURCES += %D%/batch/batch_loop.c %D%/batch/batch_loop.h %D%/batch/batch_pool.c \
	%D%/batch/batch_pool.h %D%/batch/batch_serial.c %D%/batch/packed/arithmetic.h \
	%D%/batch/packed/cholesky.h %D%/batch/packed/column.h %D%/batch/packed/copy.h %D%/batch/packed/full_pivoting.h \
	%D%/batch/packed/partial_pivoting.h %D%/batch/packed/substitute.h %D%/batch/packed/table.h \
	%D%/batch/packed/template.h %D%/batch/packed/tiny.h %D%/batch/packed/vector.h \
	%D%/batch/packed_block.c %D%/batch/packed_block.h %D%/batch/small_lu.c %D%/batch/small_lu.h \
	%D%/blas/dense.c %D%/blas/dense.h %D%/blas/each_vector_unit.h %D%/blas/kernels.c \
	%D%/blas/kernels.h %D%/blas/kernels_template.h %D%/blas/stream_copy.c %D%/lapack/algorithms.h \
	%D%/blas/gemv_template.h %D%/blas/narrow_solve.c %D%/blas/narrow_solve.h \
	%D%/lapack/condition.c %D%/lapack/estimator.c %D%/lapack/estimator.h %D%/lapack/lange.c \
	%D%/lapack/lange.h %D%/lapack/pivot_blocks.c %D%/lapack/pivot_blocks.h %D%/lapack/solve.c \
	%D%/lapack/solve.h %D%/lapack/sytrs.c \
	%D%/batch/small_pivots.c %D%/batch/small_pivots.h %D%/fill.c %D%/fill.h %D%/undo.c %D%/undo.h
src_libcpu_la_SOURCES += %D%/blas/gemm.c %D%/blas/threaded.h %D%/blas/scan.c \
	%D%/lapack/getrf_panel.c %D%/lapack/getrf_panel.h
