#include "cpu/blas/dense.h"

#include "cpu/blas/kernels.h"

#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>

/* The hardware's own prefetching stops at the end of each page. */
enum { LINE_BYTES = 64, AHEAD_BYTES = 4096, LEAST_BYTES = 512 };

static inline void prefetch(const char *from, size_t at, size_t bytes, const char *next)
{
    if (at + AHEAD_BYTES < bytes)
        _mm_prefetch(from + at + AHEAD_BYTES, _MM_HINT_T1);
    else if (next)
        _mm_prefetch(next + (bytes < AHEAD_BYTES ? at : at + AHEAD_BYTES - bytes), _MM_HINT_T1);
}

__attribute__((target("avx512f"))) static void copy_whole_lines(char *to, const char *from,
                                                                size_t bytes, const char *next)
{
    for (size_t at = 0; at < bytes; at += LINE_BYTES) {
        prefetch(from, at, bytes, next);
        _mm512_stream_si512((void *)(to + at), _mm512_loadu_si512(from + at));
    }
}

static void copy_quarter_lines(char *to, const char *from, size_t bytes, const char *next)
{
    for (size_t at = 0; at < bytes; at += LINE_BYTES) {
        prefetch(from, at, bytes, next);
        for (size_t part = at; part < at + LINE_BYTES; part += sizeof(__m128i))
            _mm_stream_si128((void *)(to + part), _mm_loadu_si128((const void *)(from + part)));
    }
}

void stream_copy(char *to, const char *from, size_t bytes, const char *next)
{
    const size_t head = bytes < LEAST_BYTES ? bytes : -(uintptr_t)to % LINE_BYTES;
    const size_t body = (bytes - head) / LINE_BYTES * LINE_BYTES;
    memcpy(to, from, head);
    (widest_vector_unit() == VECTORS_AVX512 ? copy_whole_lines : copy_quarter_lines)(
        to + head, from + head, body, next);
    memcpy(to + head + body, from + head + body, bytes - head - body);
}

void stream_copy_finish(void)
{
    _mm_sfence();
}
#else
void stream_copy(char *to, const char *from, size_t bytes, const char *next)
{
    (void)next;
    memcpy(to, from, bytes);
}

void stream_copy_finish(void)
{
}
#endif
