	.text
	.globl k
k:
.Lloop:
	pextq	%rcx, %r8, %rax
	pextq	%rcx, %r9, %rdx
	decq	%rdi
	jne	.Lloop
	ret
