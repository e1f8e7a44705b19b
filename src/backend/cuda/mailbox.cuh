/* Messages between the running blocks of one grid, through global memory, or through the
 * shared memory of a cluster.
 *
 * Each 8-byte half of a message, which the hardware moves whole, carries a stamp beside its data. A
 * reader that sees the stamp it expects has the data too, so no fence is needed. */
#ifndef LUGE_BACKEND_CUDA_MAILBOX_CUH
#define LUGE_BACKEND_CUDA_MAILBOX_CUH
#include <cstdint>
#include <cstring>

struct alignas(16) Message {
    uint64_t half[2];

    __device__ static Message of(uint64_t body, uint32_t note, uint16_t stamp)
    {
        const uint64_t mark = uint64_t(stamp) << 48;
        return {{mark | uint64_t(note & 0xffff) << 32 | uint32_t(body),
                 mark | uint64_t(note >> 16) << 32 | body >> 32}};
    }

    __device__ bool bears(uint16_t stamp) const
    {
        return half[0] >> 48 == stamp && half[1] >> 48 == stamp;
    }

    __device__ uint64_t body() const
    {
        return half[1] << 32 | uint32_t(half[0]);
    }

    __device__ uint32_t note() const
    {
        return uint32_t(half[1] >> 32) << 16 | uint16_t(half[0] >> 32);
    }

    __device__ void post(Message *box) const
    {
        asm volatile("st.relaxed.gpu.v2.u64 [%0], {%1, %2};" ::"l"(box), "l"(half[0]), "l"(half[1])
                     : "memory");
    }

    __device__ static Message peek(const Message *box)
    {
        Message message;
        asm volatile("ld.relaxed.gpu.v2.u64 {%0, %1}, [%2];"
                     : "=l"(message.half[0]), "=l"(message.half[1])
                     : "l"(box)
                     : "memory");
        return message;
    }
};

/* An element in as many messages as it takes, and a note. */
template <class T>
struct Mailbox {
    static constexpr int MESSAGES = (sizeof(T) + 7) / 8;
    Message message[MESSAGES];

    __device__ static void post(Mailbox *box, T value, uint16_t stamp, uint32_t note = 0)
    {
        uint64_t body[MESSAGES] = {};
        memcpy(body, &value, sizeof value);
#pragma unroll
        for (int i = 0; i < MESSAGES; i++)
            Message::of(body[i], note, stamp).post(&box->message[i]);
    }

    __device__ static Mailbox peek(const Mailbox *box)
    {
        Mailbox copy;
#pragma unroll
        for (int i = 0; i < MESSAGES; i++)
            copy.message[i] = Message::peek(&box->message[i]);
        return copy;
    }

    __device__ bool bears(uint16_t stamp) const
    {
        return message[0].bears(stamp) && message[MESSAGES - 1].bears(stamp);
    }

    __device__ uint32_t note() const
    {
        return message[0].note();
    }

    __device__ T value() const
    {
        const uint64_t body[] = {message[0].body(), message[MESSAGES - 1].body()};
        T result;
        memcpy(&result, body, sizeof result);
        return result;
    }
};
#endif
