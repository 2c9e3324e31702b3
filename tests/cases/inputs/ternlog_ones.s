	.text
	.globl k
k:
.Lloop:
	vpternlogd $255, %zmm0, %zmm0, %zmm0
	vmulpd	%zmm1, %zmm0, %zmm0
	vmulpd	%zmm1, %zmm0, %zmm0
	vmulpd	%zmm1, %zmm0, %zmm0
	decq	%rdi
	jne	.Lloop
	ret
