	.text
	.globl k
k:
.Lloop:
	vmovdqu32 (%rsi), %zmm0
	vpcompressd %zmm0, (%rdx){%k1}
	addq	$64, %rsi
	addq	$32, %rdx
	decq	%rdi
	jne	.Lloop
	ret
