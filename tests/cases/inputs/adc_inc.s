	.text
	.globl k
k:
.Lloop:
	adcq	%r8, %r9
	adcq	%r8, %r10
	leaq	8(%rsi), %rsi
	incq	%rcx
	adcq	%r8, %r11
	adcq	%r8, %rax
	decq	%rdi
	jne	.Lloop
	ret
