/* Messages between the running blocks of one grid, through global memory.
 *
 * Each 8-byte half of a letter, which the hardware moves whole, carries a stamp beside its data. A
 * reader that sees the stamp it expects has the data too, so no fence is needed. */
#ifndef LUGE_CUDA_LETTER_CUH
#define LUGE_CUDA_LETTER_CUH
#include <cstdint>
#include <cstring>

struct alignas(16) Letter {
    uint64_t half[2];

    __device__ static Letter of(uint64_t body, uint32_t note, uint16_t stamp)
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

    __device__ void post(Letter *box) const
    {
        asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(box), "l"(half[0]),
                     "l"(half[1])
                     : "memory");
    }

    __device__ static Letter peek(const Letter *box)
    {
        Letter letter;
        asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                     : "=l"(letter.half[0]), "=l"(letter.half[1])
                     : "l"(box)
                     : "memory");
        return letter;
    }
};

/* An element in as many letters as it takes, and a note. */
template <class T>
struct Parcel {
    static constexpr int LETTERS = (sizeof(T) + 7) / 8;
    Letter letter[LETTERS];

    __device__ static void post(Parcel *box, T value, uint16_t stamp, uint32_t note = 0)
    {
        uint64_t body[LETTERS] = {};
        memcpy(body, &value, sizeof value);
#pragma unroll
        for (int i = 0; i < LETTERS; i++)
            Letter::of(body[i], note, stamp).post(&box->letter[i]);
    }

    __device__ static Parcel peek(const Parcel *box)
    {
        Parcel parcel;
#pragma unroll
        for (int i = 0; i < LETTERS; i++)
            parcel.letter[i] = Letter::peek(&box->letter[i]);
        return parcel;
    }

    __device__ bool bears(uint16_t stamp) const
    {
        return letter[0].bears(stamp) && letter[LETTERS - 1].bears(stamp);
    }

    __device__ uint32_t note() const
    {
        return letter[0].note();
    }

    __device__ T value() const
    {
        const uint64_t body[] = {letter[0].body(), letter[LETTERS - 1].body()};
        T result;
        memcpy(&result, body, sizeof result);
        return result;
    }
};
#endif
