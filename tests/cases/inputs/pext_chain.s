	.text
	.globl k
k:
.Lloop:
	pextq	%rcx, %rax, %rax
	decq	%rdi
	jne	.Lloop
	ret
