bits 64
default rel
section .text
global scale
scale:
    xor     eax, eax
align 16
.next:                              ; one element a trip
    vmulsd  xmm1, xmm0, qword [rdx + rax*8]
    vmovsd  qword [rsi + rax*8], xmm1
    inc     rax
    cmp     rax, rdi
    jl      .next
    ret
