	.text
	.globl k
k:
.Lloop:
	call slow
	addq $8, %rbx
	cmpq %rbp, %rbx
	jne .Lloop
	ret
slow:
	movl $1000, %ecx
.Linner:
	vsqrtsd %xmm0, %xmm0, %xmm0
	decl %ecx
	jne .Linner
	ret
