	.text
	.globl k
k:
.Lloop:
	addq	$3, %rax
	addq	$5, %rax
	addq	$7, %rax
	addq	$9, %rax
	addq	$11, %rax
	addq	$13, %rax
	addq	$15, %rax
	addq	$17, %rax
	decq	%rdi
	jne	.Lloop
	ret
