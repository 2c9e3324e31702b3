	.build_version macos, 13, 0
	.section	__TEXT,__text,regular,pure_instructions
	.globl	_scale                          ## -- Begin function scale
	.p2align	4
_scale:                                 ## @scale
	.cfi_startproc
## %bb.0:
	pushq	%rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	movq	%rsp, %rbp
	.cfi_def_cfa_register %rbp
	testq	%rdi, %rdi
	jle	LBB0_3
## %bb.1:
	xorl	%eax, %eax
	.p2align	4
LBB0_2:                                 ## =>This Inner Loop Header: Depth=1
	vmulsd	(%rdx,%rax,8), %xmm0, %xmm1
	vmovsd	%xmm1, (%rsi,%rax,8)
	incq	%rax
	cmpq	%rax, %rdi
	jne	LBB0_2
LBB0_3:
	popq	%rbp
	retq
	.cfi_endproc
                                        ## -- End function
.subsections_via_symbols
