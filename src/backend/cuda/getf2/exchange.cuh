/* Two ways for the blocks of a leaf kernel to send each other a packet at every step.
 *
 * Threads call `send` if sends() is true for them, and all call the rest. `receive` returns every
 * block's packet, and those last until the block's next barrier. After `finish`, each block sees
 * what the others have written to global memory. No block gets more than one step ahead, so two
 * sets of boxes do. */
#ifndef LUGE_BACKEND_CUDA_GETF2_EXCHANGE_CUH
#define LUGE_BACKEND_CUDA_GETF2_EXCHANGE_CUH
#include "backend/cuda/strided.cuh"

#include <cooperative_groups.h>

constexpr int LEAF_THREADS = 256;

struct alignas(16) Packet {
    static constexpr int WORDS = 20, PIECES = WORDS / 4;
    uint4 piece[PIECES];
};

struct Route {
    void *mailboxes; /* LEAF_MAILBOX_BYTES */
    unsigned stamps_used;
    volatile int *gave_up;
};

class BoundedWait
{
    /* Many seconds' worth. All blocks are resident, so only a faulty GPU gets there. */
    static constexpr unsigned MAX_POLLS = 1 << 25;
    unsigned polls = 0;

  public:
    template <class Poll>
    __device__ void until(Poll has_arrived)
    {
        while (!has_arrived() && polls < MAX_POLLS)
            polls++;
    }

    __device__ void report(const Route &route) const
    {
        if (polls == MAX_POLLS)
            *route.gave_up = 1;
    }
};

/* A block writes straight into the others' shared memory, where a barrier counts the bytes. */
class InCluster
{
  public:
    static constexpr int LEAST_BLOCKS = 2; /* or st.async is undefined */
    static constexpr int MOST_BLOCKS = 16;

    struct Inbox {
        Packet packet[2][MOST_BLOCKS];
        uint64_t barrier[2];
    };

    static cudaLaunchAttribute launch_attribute(unsigned blocks)
    {
        cudaLaunchAttribute attribute{};
        attribute.id = cudaLaunchAttributeClusterDimension;
        attribute.val.clusterDim = {blocks, 1, 1};
        return attribute;
    }

#if !defined __CUDA_ARCH__ || __CUDA_ARCH__ < 900
    static constexpr bool IS_BUILT = false;
#else
    static constexpr bool IS_BUILT = true;

    __device__ InCluster(const Route &way, Inbox &own) : route(way), inbox(own)
    {
        if (threadIdx.x < 2)
            asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(barrier_at(threadIdx.x))
                         : "memory");
        asm("mapa.shared::cluster.u32 %0, %1, %2;"
            : "=r"(their_inbox)
            : "r"(address_of(&inbox)), "r"(min(threadIdx.x / Packet::PIECES, gridDim.x - 1)));
        cooperative_groups::this_cluster().sync();
    }

    __device__ static bool sends()
    {
        return threadIdx.x / WARP * WARP < MOST_BLOCKS * Packet::PIECES;
    }

    __device__ void send(unsigned step, const Packet &packet)
    {
        const int piece = threadIdx.x % Packet::PIECES;
        const uint4 data = packet.piece[piece];
        const uint32_t shift = their_inbox - address_of(&inbox);
        if (threadIdx.x < gridDim.x * Packet::PIECES)
            asm volatile("st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v4.b32 "
                         "[%0], {%1, %2, %3, %4}, [%5];" ::"r"(
                             address_of(&inbox.packet[step % 2][blockIdx.x].piece[piece]) + shift),
                         "r"(data.x), "r"(data.y), "r"(data.z), "r"(data.w),
                         "r"(barrier_at(step % 2) + shift)
                         : "memory");
    }

    __device__ const Packet *receive(unsigned step)
    {
        if (threadIdx.x == LEAF_THREADS - 1)
            asm volatile(
                "mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(barrier_at(step % 2)),
                "r"(gridDim.x * int(sizeof(Packet)))
                : "memory");
        wait.until([&] {
            uint32_t has_arrived;
            asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2;"
                         "selp.b32 %0, 1, 0, p; }"
                         : "=r"(has_arrived)
                         : "r"(barrier_at(step % 2)), "r"(step / 2 % 2)
                         : "memory");
            return has_arrived;
        });
        return inbox.packet[step % 2];
    }

    __device__ void finish()
    {
        wait.report(route);
        cooperative_groups::this_cluster().sync();
    }

  private:
    const Route &route;
    Inbox &inbox;
    uint32_t their_inbox; /* in the block that this thread sends to */
    BoundedWait wait;

    __device__ static uint32_t address_of(const void *shared)
    {
        return __cvta_generic_to_shared(shared);
    }

    __device__ uint32_t barrier_at(int set) const
    {
        return address_of(&inbox.barrier[set]);
    }
#endif
};

/* A block posts messages in global memory, and the others poll. */
class ThroughMemory
{
  public:
    static constexpr int LEAST_BLOCKS = 1, MOST_BLOCKS = LEAF_MAX_BLOCKS;

    struct Inbox {
        Packet packet[MOST_BLOCKS];
    };

    static cudaLaunchAttribute launch_attribute(unsigned)
    {
        cudaLaunchAttribute attribute{};
        attribute.id = cudaLaunchAttributeCooperative;
        attribute.val.cooperative = true;
        return attribute;
    }

    static constexpr bool IS_BUILT = true;

    __device__ ThroughMemory(const Route &way, Inbox &own) : route(way), inbox(own)
    {
    }

    __device__ static bool sends()
    {
        return threadIdx.x < WARP;
    }

    /* Each half of a message, which the hardware moves whole, carries a stamp beside its data. A
     * reader that sees the stamp it expects has the data too, so no fence is needed. */
    __device__ void send(unsigned step, const Packet &packet)
    {
        if (threadIdx.x >= MESSAGES)
            return;
        const uint32_t *word = reinterpret_cast<const uint32_t *>(&packet);
        const int first = threadIdx.x * MESSAGE_WORDS;
        const uint32_t split = word[min(first + 2, Packet::WORDS - 1)], mark = stamp(step) << 16;
        asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(box(step, blockIdx.x) +
                                                                          threadIdx.x),
                     "l"(uint64_t(mark | (split & 0xffff)) << 32 | word[first]),
                     "l"(uint64_t(mark | split >> 16) << 32 | word[first + 1])
                     : "memory");
    }

    __device__ const Packet *receive(unsigned step)
    {
        const int message = threadIdx.x % BOX_MESSAGES, first = message * MESSAGE_WORDS;
#pragma unroll 1
        for (int block = threadIdx.x / BOX_MESSAGES; block < gridDim.x && message < MESSAGES;
             block += LEAF_THREADS / BOX_MESSAGES) {
            uint64_t low, high;
            wait.until([&] {
                asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                             : "=l"(low), "=l"(high)
                             : "l"(box(step, block) + message)
                             : "memory");
                return uint32_t(low >> 48) == stamp(step) && uint32_t(high >> 48) == stamp(step);
            });
            uint32_t *word = reinterpret_cast<uint32_t *>(&inbox.packet[block]);
            word[first] = low;
            word[first + 1] = high;
            if (first + 2 < Packet::WORDS)
                word[first + 2] = uint32_t(high >> 32) << 16 | uint16_t(low >> 32);
        }
        __syncthreads();
        return inbox.packet;
    }

    __device__ void finish()
    {
        wait.report(route);
        cooperative_groups::this_grid().sync();
    }

  private:
    static constexpr int MESSAGE_WORDS = 3, BOX_MESSAGES = 8;
    static constexpr int MESSAGES = (Packet::WORDS + MESSAGE_WORDS - 1) / MESSAGE_WORDS;
    static_assert(MESSAGES <= BOX_MESSAGES && Packet::WORDS % MESSAGE_WORDS != 1 &&
                  2 * MOST_BLOCKS * BOX_MESSAGES * sizeof(uint4) <= LEAF_MAILBOX_BYTES);

    const Route &route;
    Inbox &inbox;
    BoundedWait wait;

    __device__ uint32_t stamp(unsigned step) const
    {
        return route.stamps_used + step + 1;
    }

    __device__ uint4 *box(unsigned step, int block) const
    {
        return static_cast<uint4 *>(route.mailboxes) +
               (step % 2 * MOST_BLOCKS + block) * BOX_MESSAGES;
    }
};
#endif
