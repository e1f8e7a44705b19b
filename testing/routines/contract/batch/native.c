#include "testing/routines/contract/batch/native.h"

#include "testing/support/library.h"

/* Arrays are passed as void *, so that the double-precision signature serves all four. */
#define NATIVE(name)                                                                               \
    ((__typeof__(&luge_d##name))library_symbol("luge_?" #name, x->shape.type->letter))

typedef void lapack_getc2(const int *, void *, const int *, int32_t *, int32_t *, int32_t *);

static int enter_strided(luge_context *context, const struct batch_arguments *x)
{
    const int64_t m = x->shape.rows, n = x->shape.cols, nrhs = x->shape.nrhs,
                  count = x->shape.count;
    const int64_t lda = x->ld[PART_A], ldb = x->ld[PART_B];
    const int64_t stride = x->stride[PART_A], stride_b = x->stride[PART_B];
    const char trans = "NTC"[x->shape.op];
    void *a = x->data[PART_A], *b = x->data[PART_B];
    int32_t *ipiv = x->data[PART_IPIV], *jpiv = x->data[PART_JPIV], *info = x->data[PART_INFO];
    switch (x->shape.task) {
    case TASK_GETRF:
        return NATIVE(getrf_batch)(context, m, n, a, lda, stride, ipiv, info, count);
    case TASK_GETRF_FULL:
        return NATIVE(getrf_full_batch)(context, m, n, a, lda, stride, ipiv, jpiv, info, count);
    case TASK_GETC2:
        return NATIVE(getc2_batch)(context, n, a, lda, stride, ipiv, jpiv, info, count);
    case TASK_GETRS:
        return NATIVE(getrs_batch)(context, trans, n, nrhs, a, lda, stride, ipiv, b, ldb, stride_b,
                                   info, count);
    case TASK_GETRS_FULL:
        return NATIVE(getrs_full_batch)(context, trans, n, nrhs, a, lda, stride, ipiv, jpiv, b, ldb,
                                        stride_b, info, count);
    case TASK_GETRI:
        return NATIVE(getri_batch)(context, n, a, lda, stride, ipiv, info, count);
    default:
        return NATIVE(geinv_batch)(context, n, a, lda, stride, info, count);
    }
}

static int enter_with_tables(luge_context *context, const struct batch_arguments *x)
{
    const int64_t m = x->shape.rows, n = x->shape.cols, nrhs = x->shape.nrhs,
                  count = x->shape.count;
    const int64_t lda = x->ld[PART_A], ldb = x->ld[PART_B];
    const char trans = "NTC"[x->shape.op];
    void *a = x->data[PART_A], *b = x->data[PART_B];
    int32_t *ipiv = x->data[PART_IPIV], *jpiv = x->data[PART_JPIV], *info = x->data[PART_INFO];
    switch (x->shape.task) {
    case TASK_GETRF:
        return NATIVE(getrf_batch_ptr)(context, m, n, a, lda, ipiv, info, count);
    case TASK_GETRF_FULL:
        return NATIVE(getrf_full_batch_ptr)(context, m, n, a, lda, ipiv, jpiv, info, count);
    case TASK_GETC2:
        return NATIVE(getc2_batch_ptr)(context, n, a, lda, ipiv, jpiv, info, count);
    case TASK_GETRS:
        return NATIVE(getrs_batch_ptr)(context, trans, n, nrhs, a, lda, ipiv, b, ldb, info, count);
    case TASK_GETRS_FULL:
        return NATIVE(getrs_full_batch_ptr)(context, trans, n, nrhs, a, lda, ipiv, jpiv, b, ldb,
                                            info, count);
    case TASK_GETRI:
        return NATIVE(getri_batch_ptr)(context, n, a, lda, ipiv, info, count);
    default:
        return NATIVE(geinv_batch_ptr)(context, n, a, lda, info, count);
    }
}

int enter_batch(luge_context *context, const struct batch_arguments *arguments)
{
    return arguments->has_tables ? enter_with_tables(context, arguments)
                                 : enter_strided(context, arguments);
}

static void *only_matrix(const struct batch_arguments *x)
{
    assert(x->shape.task == TASK_GETC2 && x->shape.count == 1);
    return x->has_tables ? *(void **)x->data[PART_A] : x->data[PART_A];
}

int enter_native_getc2(luge_context *context, const struct batch_arguments *x)
{
    const int result = NATIVE(getc2)(context, x->shape.cols, only_matrix(x), x->ld[PART_A],
                                     x->data[PART_IPIV], x->data[PART_JPIV]);
    *(int32_t *)x->data[PART_INFO] = result;
    return result < 0 ? result : 0;
}

int enter_lapack_getc2(luge_context *context, const struct batch_arguments *x)
{
    (void)context;
    const int n = (int)x->shape.cols, lda = (int)x->ld[PART_A];
    lapack_getc2 *getc2 = library_symbol("?getc2_", x->shape.type->letter);
    getc2(&n, only_matrix(x), &lda, x->data[PART_IPIV], x->data[PART_JPIV], x->data[PART_INFO]);
    return 0;
}
