.L1:
  vmovupd (%rdi,%rax,8), %ymm0
.rept 5000
  vmulpd %ymm1, %ymm0, %ymm0
.endr
  vmovupd %ymm0, (%rsi,%rax,8)
  addq $4, %rax
  cmpq %rax, %rdx
  jne .L1
