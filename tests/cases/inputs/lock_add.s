	.text
	.globl k
k:
.Lloop:
	lock addq $1, (%rsi)
	decq	%rdi
	jne	.Lloop
	ret
