# Each shape of encoding that APX adds, one instruction to a line. No processor need have them:
# control never comes past the first ret.
	.text
	.globl	f
	.type	f, @function
f:
	mov	%edi, %eax
	test	%edi, %edi
	js	.Lapx
	ret
.Lapx:
	push2	%r16, %rbx
	pushp	%r17
	mov	$0x123456789, %r18
	movzbl	8(%r19,%r20,4), %r21d
	add	environ@GOTPCREL(%rip), %r16, %r17
	add	%rax, %rbx, %rcx
	add	$1, (%rsp), %rcx
	add	$1000, 1000(%r22), %ecx
	add	$1000, %bx, %cx
	add	$1, %bl, %cl
	{nf} imul $1000, 0(,%r23,8), %rax
	{nf} imul $3, %rbx, %rax
	shl	$3, %rbx, %rax
	shl	$3, %bl, %al
	shld	$3, %rbx, %rcx, %rax
	shrd	$3, %rbx, %rcx, %rax
	neg	%rbx, %rax
	not	%bl, %al
	ctestz	{dfv=cf} $1000, %ebx
	ctestz	{dfv=cf} $1, %bl
	ccmpl	{dfv=zf} $5, %rax
	jz	.Lvectors
	cfcmovb	(%rax), %rbx
	setzuo	%al
	mov	f@GOTPCREL(%rip), %r16
	call	*%r16
	jmp	*8(%r17)
.Lvectors:
	vcvttss2si (%rax,%r17), %eax
	vaddps	64(%rax,%r17,4), %zmm1, %zmm2
	vpshufd	$1, (%r16), %zmm1
	vpalignr $1, (%r16), %zmm1, %zmm2
	cmpbexadd %eax, %ecx, (%rdi)
	urdmsr	$1000, %rax
	pop2	%rbx, %r16
	jmpabs	$0x123456789
	.size	f, .-f
	.section .note.GNU-stack,"",@progbits
