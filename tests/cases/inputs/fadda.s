	.text
	.globl k
k:
.Lloop:
	ld1d	{ z1.d }, p0/z, [x0, x2, lsl #3]
	fadda	d0, p0, d0, z1.d
	incd	x2
	whilelo	p0.d, x2, x1
	b.mi	.Lloop
	ret
