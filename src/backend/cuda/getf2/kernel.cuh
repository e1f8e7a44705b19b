/* LU of a leaf in one kernel, whose blocks agree on each pivot. */
#ifndef LUGE_BACKEND_CUDA_GETF2_KERNEL_CUH
#define LUGE_BACKEND_CUDA_GETF2_KERNEL_CUH
#include "backend/cuda/getf2/rows.cuh"

/* More blocks than this take a second trip to memory for each other's offers. */
constexpr int FEW_BLOCKS = 32;

/* Blocks with fewer rows gain nothing. */
constexpr int LEAST_BLOCK_ROWS = 128;

/* The leaf's swaps, across its panel. A warp owns a few columns at a time. */
template <class T>
__device__ void laswp_panel(const Leaf<T> &leaf, const Move *moves)
{
    constexpr int AT_ONCE = 4, ROWS = WIDTH<T> / WARP;
    const int warps = gridDim.x * LEAF_WARPS;
    for (int first = threadIdx.x / WARP * gridDim.x + blockIdx.x; first < leaf.panel.cols;
         first += AT_ONCE * warps) {
        MovingPair<T> pairs[AT_ONCE][ROWS];
        const auto for_each_move = [&](auto act) {
#pragma unroll
            for (int k = 0; k < AT_ONCE; k++) {
#pragma unroll
                for (int r = 0; r < ROWS; r++) {
                    const int col = first + k * warps, i = r * WARP + threadIdx.x % WARP;
                    if (col < leaf.panel.cols && i < leaf.cols)
                        act(pairs[k][r], i, col);
                }
            }
            __syncwarp();
        };
        for_each_move(
            [&](MovingPair<T> &pair, int i, int col) { pair.load(leaf.panel, moves[i], col); });
        for_each_move([&](MovingPair<T> &pair, int i, int col) {
            pair.store(leaf.panel, moves[i], leaf.cols, i, col);
        });
    }
}

/* A thread owns ROWS rows. */
template <class T, int ROWS, class Exchange>
__global__ void __launch_bounds__(LEAF_THREADS, 1) getf2(const __grid_constant__ Leaf<T> leaf)
{
    if constexpr (Exchange::IS_BUILT) {
        __shared__ struct Shared {
            typename Exchange::Inbox inbox;
            LeafMemory<T> rest;
        } memory;
        /* Through a shuffle, or the compiler would ask the hardware for it at every use. */
        Shared &shared = *static_cast<Shared *>(__cvta_shared_to_generic(
            __shfl_sync(WHOLE_WARP, unsigned(__cvta_generic_to_shared(&memory)), 0)));
        Rows<T, ROWS> rows(leaf, shared.rest);
        Exchange exchange(leaf.route, shared.inbox);
        rows.factor(exchange);
        if (threadIdx.x < leaf.cols)
            shared.rest.move[threadIdx.x] = move_of(shared.rest.partner, leaf.cols, threadIdx.x);
        exchange.finish();
        laswp_panel(leaf, shared.rest.move);
    }
}

/* The most blocks of the kernel that the device can run as a cluster, or -1. */
inline int largest_cluster(const void *kernel)
{
    cudaFuncAttributes attributes;
    const cudaLaunchConfig_t config = {
        InCluster::MOST_BLOCKS, LEAF_THREADS, 0, nullptr, nullptr, 0};
    int blocks = 0;
    if (cudaFuncGetAttributes(&attributes, kernel) == cudaSuccess && attributes.ptxVersion >= 90 &&
        cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1) ==
            cudaSuccess)
        cudaOccupancyMaxPotentialClusterSize(&blocks, kernel, &config);
    cudaGetLastError();
    return blocks > 1 ? std::min<int>(blocks, InCluster::MOST_BLOCKS) : -1;
}

/* False if so many blocks cannot hold the leaf. */
template <class T, int ROWS, class Exchange>
bool launch_on(int most_blocks, cudaStream_t stream, const op *op, leaf_state *state)
{
    if (op->c.rows > int64_t(most_blocks) * ROWS * LEAF_THREADS)
        return false;
    const int64_t spread = round_up(ceil_div(op->c.rows, min64(most_blocks, FEW_BLOCKS)), WARP);
    const int block_rows = min64(ROWS * LEAF_THREADS, max64(LEAST_BLOCK_ROWS, spread));
    const Leaf<T> leaf = {Strided<T>(op->a),
                          int(op_leaf_left(op)),
                          int(op->c.cols),
                          block_rows,
                          op->swaps,
                          op->info,
                          {state->mailboxes, state->stamps_used, state->gave_up}};
    state->stamps_used += leaf.cols;
    const unsigned blocks = max64(Exchange::LEAST_BLOCKS, ceil_div(op->c.rows, block_rows));
    cudaLaunchAttribute together = Exchange::launch_attribute(blocks);
    const cudaLaunchConfig_t config = {blocks, LEAF_THREADS, 0, stream, &together, 1};
    cudaLaunchKernelEx(&config, getf2<T, ROWS, Exchange>, leaf);
    return true;
}

template <class T, int ROWS = 1>
bool launch_in_cluster(cudaStream_t stream, const op *op, leaf_state *state)
{
    int &blocks = state->cluster_blocks[op->c.type->precision][ROWS - 1];
    if (blocks == 0 && op->c.rows <= InCluster::MOST_BLOCKS * ROWS * LEAF_THREADS)
        blocks = largest_cluster(reinterpret_cast<const void *>(getf2<T, ROWS, InCluster>));
    if (launch_on<T, ROWS, InCluster>(blocks, stream, op, state))
        return true;
    if constexpr (ROWS < LEAF_CLUSTER_KERNELS)
        return launch_in_cluster<T, ROWS + 1>(stream, op, state);
    else
        return false;
}

template <class T>
cudaError_t launch_leaf(cudaStream_t stream, const op *op, leaf_state *state)
{
    constexpr int MOST_ROWS = LEAF_BLOCK_ROWS / LEAF_THREADS;
    const int all = state->max_blocks, few = min64(all, FEW_BLOCKS);
    assert(op->c.cols <= WIDTH<T>);
    if (!launch_in_cluster<T>(stream, op, state) &&
        !launch_on<T, MOST_ROWS / 4, ThroughMemory>(few, stream, op, state) &&
        !launch_on<T, MOST_ROWS / 2, ThroughMemory>(all, stream, op, state))
        launch_on<T, MOST_ROWS, ThroughMemory>(all, stream, op, state);
    return cudaGetLastError();
}
#endif
