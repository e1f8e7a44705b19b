/* bare_enter follows the route for its return address. Without one it calls bare_resolve, around
 * which it saves every register that can carry an argument. */
#include "lapack_compat/bare.h"

#if defined(__x86_64__)
#include <cpuid.h>

/* Without XSAVE there are no vector registers but SSE's. */
__attribute__((used)) bool bare_has_xsave;

__attribute__((constructor)) static void note_xsave(void)
{
    unsigned registers[4];
    __cpuid(1, registers[0], registers[1], registers[2], registers[3]);
    bare_has_xsave = registers[2] & bit_OSXSAVE;
}

/* 0x46 selects the registers of SSE, AVX and AVX-512 that take arguments. They fit in 2 KiB, whose
 * header, from byte 512 on, must be zero. */
__asm__(".pushsection .text\n"
        ".globl bare_enter; .hidden bare_enter; .type bare_enter, %function\n"
        "bare_enter: .cfi_startproc\n"
        "    mov %r11, -8(%rsp)\n"
        "    mov (%rsp), %r10\n"
        "1:  mov (%r11), %r11\n"
        "    test %r11, %r11; jz 2f\n"
        "    cmp 8(%r11), %r10; jne 1b\n"
        "    jmp *16(%r11)\n"
        "2:  mov -8(%rsp), %r11\n"
        "    push %rbp; .cfi_def_cfa_offset 16; .cfi_offset %rbp, -16\n"
        "    mov %rsp, %rbp; .cfi_def_cfa_register %rbp\n"
        "    push %rax; push %rdi; push %rsi; push %rdx; push %rcx; push %r8; push %r9\n"
        "    push %rbx; .cfi_offset %rbx, -80\n"
        "    sub $2048, %rsp; and $-64, %rsp\n"
        "    movzbl bare_has_xsave(%rip), %ebx\n"
        "    fxsave (%rsp)\n"
        "    test %ebx, %ebx; jz 3f\n"
        "    lea 512(%rsp), %rdi; mov $8, %ecx; xor %eax, %eax; rep stosq\n"
        "    mov $0x46, %eax; xor %edx, %edx; xsave (%rsp)\n"
        "3:  mov %r11, %rdi; mov %r10, %rsi; call bare_resolve; mov %rax, %r11\n"
        "    fxrstor (%rsp)\n"
        "    test %ebx, %ebx; jz 4f\n"
        "    mov $0x46, %eax; xor %edx, %edx; xrstor (%rsp)\n"
        "4:  lea -64(%rbp), %rsp\n"
        "    pop %rbx; pop %r9; pop %r8; pop %rcx; pop %rdx; pop %rsi; pop %rdi; pop %rax\n"
        "    pop %rbp; .cfi_def_cfa %rsp, 8\n"
        "    jmp *%r11\n"
        ".cfi_endproc; .size bare_enter, . - bare_enter; .popsection");
#else
__asm__(".pushsection .text; .p2align 2\n"
        ".globl bare_enter; .hidden bare_enter; .type bare_enter, %function\n"
        "bare_enter: .cfi_startproc\n"
        "    mov x16, x17\n"
        "1:  ldar x16, [x16]\n"
        "    cbz x16, 2f\n"
        "    ldr x9, [x16, 8]; cmp x9, x30; b.ne 1b\n"
        "    ldr x16, [x16, 16]; br x16\n"
        "2:  stp x29, x30, [sp, -224]!\n"
        "    .cfi_def_cfa_offset 224; .cfi_offset x29, -224; .cfi_offset x30, -216\n"
        "    mov x29, sp\n"
        "    stp x0, x1, [sp, 16]; stp x2, x3, [sp, 32]; stp x4, x5, [sp, 48]\n"
        "    stp x6, x7, [sp, 64]; str x8, [sp, 80]\n"
        "    stp q0, q1, [sp, 96]; stp q2, q3, [sp, 128]\n"
        "    stp q4, q5, [sp, 160]; stp q6, q7, [sp, 192]\n"
        "    mov x0, x17; mov x1, x30; bl bare_resolve; mov x16, x0\n"
        "    ldp x0, x1, [sp, 16]; ldp x2, x3, [sp, 32]; ldp x4, x5, [sp, 48]\n"
        "    ldp x6, x7, [sp, 64]; ldr x8, [sp, 80]\n"
        "    ldp q0, q1, [sp, 96]; ldp q2, q3, [sp, 128]\n"
        "    ldp q4, q5, [sp, 160]; ldp q6, q7, [sp, 192]\n"
        "    ldp x29, x30, [sp], 224\n"
        "    .cfi_def_cfa_offset 0; .cfi_restore x29; .cfi_restore x30\n"
        "    br x16\n"
        ".cfi_endproc; .size bare_enter, . - bare_enter; .popsection");
#endif
