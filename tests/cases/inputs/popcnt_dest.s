	.text
	.globl k
k:
.Lloop:
	popcntq	(%rsi), %rax
	addq	%rax, %r8
	popcntq	8(%rsi), %rax
	addq	%rax, %r9
	popcntq	16(%rsi), %rax
	addq	%rax, %r10
	popcntq	24(%rsi), %rax
	addq	%rax, %r11
	addq	$32, %rsi
	decq	%rdi
	jne	.Lloop
	ret
