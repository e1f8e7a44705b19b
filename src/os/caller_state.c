/* In assembly because fegetenv() is in libm, which libluge.so must not bring into a program. */
#include "os/caller_state.h"

#include <errno.h>

#if defined(__x86_64__)
struct registers {
    uint32_t x87[7], sse;
};

static void save_and_reset(struct registers *saved)
{
    static const uint32_t default_sse = 0x1f80;
    __asm__ volatile("fnstenv %0; fninit; stmxcsr %1; ldmxcsr %2"
                     : "=m"(saved->x87), "=m"(saved->sse)
                     : "m"(default_sse));
}

static void restore(const struct registers *saved)
{
    __asm__ volatile("fldenv %0; ldmxcsr %1" : : "m"(saved->x87), "m"(saved->sse));
}
#elif defined(__aarch64__)
struct registers {
    uint32_t control, status;
};

static void save_and_reset(struct registers *saved)
{
    uint64_t control = 0, status = 0;
    __asm__ volatile("mrs %0, fpcr; mrs %1, fpsr; msr fpcr, xzr" : "=r"(control), "=r"(status));
    *saved = (struct registers){(uint32_t)control, (uint32_t)status};
}

static void restore(const struct registers *saved)
{
    const uint64_t control = saved->control, status = saved->status;
    __asm__ volatile("msr fpcr, %0; msr fpsr, %1" : : "r"(control), "r"(status));
}
#else
#error "luge knows the floating-point registers of x86-64 and AArch64 only"
#endif

void caller_state_save(struct caller_state *state)
{
    state->error_number = errno;
    save_and_reset((struct registers *)state->floating_point);
}

void caller_state_restore(const struct caller_state *state)
{
    restore((const struct registers *)state->floating_point);
    errno = state->error_number;
}
