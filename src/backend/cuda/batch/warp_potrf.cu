/* Cholesky's method up to order 32. A lane holds its row up to the diagonal, and stores each entry
 * as it is finished. A member that has failed goes on taking part, and stores no more. */
#include "backend/cuda/batch/warp.cuh"

template <class Class, class T = typename Class::T>
__global__ void __launch_bounds__(Class::most_threads)
    potrf_in_warps(const LowerTriangles<T> triangles)
{
    const typename Class::Team team;
    const LaneIndex index = Class::lane_index(triangles.members);
    const Strided<T> global = triangles[index.member];
    const int n = Class::extent(triangles.members.order);

    T a[Class::width];
    load_row(a, &global(team.rank, 0), global.col_step, index.has_row ? team.rank + 1 : 0);
    int info = 0;
    narrowing<Class::width>(0, n, n, [&](auto width, int k) {
        const auto pivot = team.from(real_part(a[0]), k);
        const bool is_positive = pivot > 0;
        const auto root = is_positive ? sqrt(pivot) : pivot;
        const T l = a[0] * (is_positive ? 1 / root : 1);
        if (index.has_row && team.rank >= k && info == 0)
            global(team.rank, k) = team.rank == k ? from_real<T>(root) : l;
        info = info == 0 && !is_positive ? k + 1 : info;
#pragma unroll
        for (int j = 1; j < decltype(width)::value; j++)
            a[j - 1] = minus_product(a[j], l, conjugate(team.from(l, k + j)));
    });
    if (index.has_row && team.rank == 0)
        triangles.members.info[index.member] = info;
}

cudaError_t launch_warp_potrf(cudaStream_t stream, const call *given, const launch_shapes *shapes)
{
    return with_warp_class(*given, [&](auto warp_class) {
        using Class = decltype(warp_class);
        Class::launch(potrf_in_warps<Class>, stream, *given, *shapes, false);
    });
}
