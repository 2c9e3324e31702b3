	.text
	.globl k
k:
.Lloop:
	vfmadd231pd %ymm14, %ymm15, %ymm0
	vaddpd	%ymm14, %ymm15, %ymm8
	vfmadd231pd %ymm14, %ymm15, %ymm1
	vaddpd	%ymm14, %ymm15, %ymm9
	vfmadd231pd %ymm14, %ymm15, %ymm2
	vaddpd	%ymm14, %ymm15, %ymm10
	vfmadd231pd %ymm14, %ymm15, %ymm3
	vaddpd	%ymm14, %ymm15, %ymm11
	vfmadd231pd %ymm14, %ymm15, %ymm4
	vaddpd	%ymm14, %ymm15, %ymm8
	vfmadd231pd %ymm14, %ymm15, %ymm5
	vaddpd	%ymm14, %ymm15, %ymm9
	vfmadd231pd %ymm14, %ymm15, %ymm6
	vaddpd	%ymm14, %ymm15, %ymm10
	vfmadd231pd %ymm14, %ymm15, %ymm7
	vaddpd	%ymm14, %ymm15, %ymm11
	decq	%rdi
	jne	.Lloop
	ret
