scale(long, double*, double const*, double):
        test    rdi, rdi
        jle     .L5
        xor     eax, eax
.L3:
        vmulsd  xmm1, xmm0, QWORD PTR [rdx+rax*8]
        vmovsd  QWORD PTR [rsi+rax*8], xmm1
        add     rax, 1
        cmp     rdi, rax
        jne     .L3
.L5:
        ret
