	.text
	.globl k
k:
.Lloop:
	vpcompressd %zmm1, %zmm0{%k1}{z}
	decq	%rdi
	jne	.Lloop
	ret
