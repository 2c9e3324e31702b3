include listing.inc
INCLUDELIB LIBCMT
PUBLIC	scale
_TEXT	SEGMENT
n$ = 8
y$ = 16
scale	PROC
; Line 3
	xor	eax, eax
	test	rcx, rcx
	jle	SHORT $LN3@scale
	npad	9
$LL4@scale:
; Line 4
	vmulsd	xmm0, xmm3, QWORD PTR [r8+rax*8]
	vmovsd	QWORD PTR [rdx+rax*8], xmm0
	inc	rax
	cmp	rax, rcx
	jl	SHORT $LL4@scale
$LN3@scale:
	ret	0
scale	ENDP
_TEXT	ENDS
END
