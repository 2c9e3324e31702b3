	.text
	.globl k
k:
.Lloop:
	movl	%r8d, %eax
	xorl	%edx, %edx
	divl	%ecx
	leal	(%rax,%r9), %r8d
	decq	%rdi
	jne	.Lloop
	ret
