 Percent |	Source code & Disassembly of scale for cpu-clock (1147 samples, percent: local period)
------------------------------------------------------------------------------------------------------
         :
         :
         :
         : 3    Disassembly of section .text:
         :
         : 5    0000000000001180 <scale>:
         : 6    scale():
    0.00 :   1180:   test   %rdi,%rdi
    0.00 :   1183:   jle    11a3 <scale+0x23>
    0.00 :   1185:   xor    %eax,%eax
    0.00 :   1187:   nopw   0x0(%rax,%rax,1)
    0.00 :   1190:   vmulsd (%rdx,%rax,8),%xmm0,%xmm1
   87.18 :   1195:   vmovsd %xmm1,(%rsi,%rax,8)
   12.55 :   119a:   add    $0x1,%rax
    0.09 :   119e:   cmp    %rax,%rdi
    0.17 :   11a1:   jne    1190 <scale+0x10>
    0.00 :   11a3:   ret
