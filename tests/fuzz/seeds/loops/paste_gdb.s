Dump of assembler code for function scale:
   0x0000000000001180 <+0>:	test   %rdi,%rdi
   0x0000000000001183 <+3>:	jle    0x11a3 <scale+35>
   0x0000000000001185 <+5>:	xor    %eax,%eax
   0x0000000000001187 <+7>:	nopw   0x0(%rax,%rax,1)
   0x0000000000001190 <+16>:	vmulsd (%rdx,%rax,8),%xmm0,%xmm1
   0x0000000000001195 <+21>:	vmovsd %xmm1,(%rsi,%rax,8)
   0x000000000000119a <+26>:	add    $0x1,%rax
   0x000000000000119e <+30>:	cmp    %rax,%rdi
   0x00000000000011a1 <+33>:	jne    0x1190 <scale+16>
   0x00000000000011a3 <+35>:	ret
End of assembler dump.
