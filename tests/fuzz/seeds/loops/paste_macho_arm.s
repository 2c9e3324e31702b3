	.build_version macos, 13, 0
	.section	__TEXT,__text,regular,pure_instructions
	.globl	_scale                          ; -- Begin function scale
	.p2align	2
_scale:                                 ; @scale
	.cfi_startproc
; %bb.0:
                                        ; kill: def $d0 killed $d0 def $q0
	cmp	x0, #1
	b.lt	LBB0_8
; %bb.1:
	b.ne	LBB0_3
; %bb.2:
	mov	x8, #0                          ; =0x0
	b	LBB0_6
LBB0_3:
	and	x8, x0, #0x7ffffffffffffffe
	mov	x9, x2
	mov	x10, x1
	and	x11, x0, #0x7ffffffffffffffe
LBB0_4:                                 ; =>This Inner Loop Header: Depth=1
	ldr	q1, [x9], #16
	fmul.2d	v1, v1, v0[0]
	str	q1, [x10], #16
	subs	x11, x11, #2
	b.ne	LBB0_4
; %bb.5:
	cmp	x0, x8
	b.eq	LBB0_8
LBB0_6:
	sub	x9, x0, x8
	lsl	x10, x8, #3
	add	x8, x1, x10
	add	x10, x2, x10
LBB0_7:                                 ; =>This Inner Loop Header: Depth=1
	ldr	d1, [x10], #8
	fmul	d1, d0, d1
	str	d1, [x8], #8
	subs	x9, x9, #1
	b.ne	LBB0_7
LBB0_8:
	ret
	.cfi_endproc
                                        ; -- End function
.subsections_via_symbols
