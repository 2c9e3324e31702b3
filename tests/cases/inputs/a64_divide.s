	.text
	.globl k
k:
.Lloop:
	udiv	x3, x1, x2
	udiv	x4, x5, x2
	subs	x0, x0, #1
	b.ne	.Lloop
	ret
