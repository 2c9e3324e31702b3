ax.o:     file format elf64-x86-64


Disassembly of section .text:

0000000000000000 <scale>:
   0:	48 85 ff             	test   %rdi,%rdi
   3:	7e 1e                	jle    23 <scale+0x23>
   5:	31 c0                	xor    %eax,%eax
   7:	66 0f 1f 84 00 00 00 	nopw   0x0(%rax,%rax,1)
   e:	00 00 
  10:	c5 fb 59 0c c2       	vmulsd (%rdx,%rax,8),%xmm0,%xmm1
  15:	c5 fb 11 0c c6       	vmovsd %xmm1,(%rsi,%rax,8)
  1a:	48 83 c0 01          	add    $0x1,%rax
  1e:	48 39 c7             	cmp    %rax,%rdi
  21:	75 ed                	jne    10 <scale+0x10>
  23:	c3                   	ret
