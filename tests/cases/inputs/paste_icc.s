scale:
..B1.1:                         # Preds ..B1.0
        mov       ecx, offset flat: table                       #3.5
        xor       eax, eax                                      #3.5
..B1.2:                         # Preds ..B1.2 ..B1.1
        vmulsd    xmm1, xmm0, QWORD PTR [rcx+rax*8]             #4.20
        vmovsd    QWORD PTR [rsi+rax*8], xmm1                   #4.9
        inc       rax                                           #3.5
        cmp       rax, rdi                                      #3.5
        jl        ..B1.2        # Prob 82%                      #3.5
..B1.3:                         # Preds ..B1.2
        ret                                                     #5.1
