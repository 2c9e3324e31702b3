	.text
	.globl k
k:
	testq	%rdi, %rdi
# LLVM-MCA-BEGIN
	jle	.Lnone
.Lloop:
	vaddsd	(%rsi), %xmm0, %xmm0
	addq	$8, %rsi
	decq	%rdi
	jne	.Lloop
# LLVM-MCA-END
	ret
.Lnone:
# LLVM-MCA-END
	ret
