/* Arrays are passed as void *, so that one signature serves the four precisions. */
#include "testing/support/entry.h"

#include "testing/support/expect.h"
#include "testing/support/guard_pages.h"
#include "testing/support/library.h"

#include <limits.h>

typedef int native_getrf(luge_context *, int64_t, int64_t, void *, int64_t, int32_t *);
typedef int native_getri(luge_context *, int64_t, void *, int64_t, int32_t *);
typedef int native_getrs(luge_context *, char, int64_t, int64_t, void *, int64_t, int32_t *, void *,
                         int64_t);
typedef int native_gesv(luge_context *, int64_t, int64_t, void *, int64_t, int32_t *, void *,
                        int64_t);
typedef int native_geinv(luge_context *, int64_t, void *, int64_t);

typedef void lapack_getrf(int *, int *, void *, int *, int32_t *, int *);
typedef void lapack_getri(int *, void *, int *, int32_t *, void *, int *, int *);
typedef void lapack_getrs(char *, int *, int *, void *, int *, int32_t *, void *, int *, int *,
                          size_t);
typedef void lapack_gesv(int *, int *, void *, int *, int32_t *, void *, int *, int *);

enum { INFO_NOT_SET = INT_MIN };

static char trans_letter(const struct call *call)
{
    return "NTCX"[min64(call->trans, TRANSPOSE_CONJUGATE + 1)];
}

static int enter_native(luge_context *context, const struct call *call)
{
    const struct view a = call->a.view, b = call->b.view;
    const char letter = a.type->letter;
    switch (call->routine) {
    case ROUTINE_GETRF:
        return ((native_getrf *)library_symbol("luge_?getrf", letter))(
            context, a.rows, a.cols, a.data, a.ld, (int32_t *)call->ipiv.view.data);
    case ROUTINE_GETRI:
        return ((native_getri *)library_symbol("luge_?getri", letter))(
            context, a.cols, a.data, a.ld, (int32_t *)call->ipiv.view.data);
    case ROUTINE_GETRS:
        return ((native_getrs *)library_symbol("luge_?getrs", letter))(
            context, trans_letter(call), a.cols, b.cols, a.data, a.ld,
            (int32_t *)call->ipiv.view.data, b.data, b.ld);
    case ROUTINE_GESV:
        return ((native_gesv *)library_symbol("luge_?gesv", letter))(
            context, a.cols, b.cols, a.data, a.ld, (int32_t *)call->ipiv.view.data, b.data, b.ld);
    default:
        return ((native_geinv *)library_symbol("luge_?geinv", letter))(context, a.cols, a.data,
                                                                       a.ld);
    }
}

int enter_getri(const struct call *call, void *work, int lwork)
{
    int n = (int)call->n, lda = (int)call->a.view.ld, info = INFO_NOT_SET;
    lapack_getri *getri = library_symbol("?getri_", call->type->letter);
    getri(&n, call->a.view.data, &lda, (int32_t *)call->ipiv.view.data, work, &lwork, &info);
    return info;
}

/* The least workspace that LAPACK allows, full of NaN. */
static int enter_getri_frugally(const struct call *call)
{
    const int64_t lwork = max64(call->n, 1);
    const struct fenced work = fence_create(call->type, lwork, 1, LAYOUT_PACKED);
    const int info = enter_getri(call, work.view.data, (int)lwork);
    expect(fence_remove(work), "wrote outside the workspace");
    return info;
}

static int enter_lapack(const struct call *call)
{
    const struct view a = call->a.view, b = call->b.view;
    int m = (int)a.rows, n = (int)a.cols, nrhs = (int)b.cols, lda = (int)a.ld, ldb = (int)b.ld;
    int info = INFO_NOT_SET;
    char trans = trans_letter(call);
    switch (call->routine) {
    case ROUTINE_GETRF:
        ((lapack_getrf *)library_symbol("?getrf_", a.type->letter))(
            &m, &n, a.data, &lda, (int32_t *)call->ipiv.view.data, &info);
        return info;
    case ROUTINE_GETRS:
        ((lapack_getrs *)library_symbol("?getrs_", a.type->letter))(&trans, &n, &nrhs, a.data, &lda,
                                                                    (int32_t *)call->ipiv.view.data,
                                                                    b.data, &ldb, &info, 1);
        return info;
    case ROUTINE_GESV:
        ((lapack_gesv *)library_symbol("?gesv_", a.type->letter))(
            &n, &nrhs, a.data, &lda, (int32_t *)call->ipiv.view.data, b.data, &ldb, &info);
        return info;
    default:
        return enter_getri_frugally(call);
    }
}

int enter(enum entry entry, luge_context *context, const struct call *call)
{
    if (entry == ENTRY_LAPACK && call->routine != ROUTINE_GEINV)
        return enter_lapack(call);
    return enter_native(context, call);
}
