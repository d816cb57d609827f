//go:build !purego

#include "textflag.h"

// func moveAVX2(positions *components.Position, velocities *components.Velocity, n int, dt float32) (anyNaN bool)
TEXT ·moveAVX2(SB), NOSPLIT, $0-33
	MOVQ         positions+0(FP), DI
	MOVQ         velocities+8(FP), SI
	MOVQ         n+16(FP), CX
	VBROADCASTSS dt+24(FP), Y0
	VXORPS       Y5, Y5, Y5

loop:
	VMULPS  (SI), Y0, Y1
	VMULPS  32(SI), Y0, Y2
	VMULPS  64(SI), Y0, Y3
	VMULPS  96(SI), Y0, Y4
	VADDPS  (DI), Y1, Y1
	VADDPS  32(DI), Y2, Y2
	VADDPS  64(DI), Y3, Y3
	VADDPS  96(DI), Y4, Y4
	VMOVUPS Y1, (DI)
	VMOVUPS Y2, 32(DI)
	VMOVUPS Y3, 64(DI)
	VMOVUPS Y4, 96(DI)

	// Predicate 3 is "unordered", which holds if either is NaN.
	VCMPPS $3, Y1, Y2, Y1
	VCMPPS $3, Y3, Y4, Y3
	VORPS  Y1, Y3, Y1
	VORPS  Y1, Y5, Y5
	ADDQ   $128, SI
	ADDQ   $128, DI
	SUBQ   $16, CX
	JNZ    loop
	VPTEST Y5, Y5
	SETNE  anyNaN+32(FP)
	VZEROUPPER
	RET

// Packing works in each half of a register; this puts the lanes back in order.
DATA packOrder<>+0(SB)/8, $0x0703060205010400
GLOBL packOrder<>(SB), RODATA|NOPTR, $8

// func ageAVX2(lifetimes *components.Lifetime, from, to int, dt, limit, long float32, expired *Expired) (end int)
TEXT ·ageAVX2(SB), NOSPLIT, $0-56
	MOVQ         lifetimes+0(FP), SI
	MOVQ         from+8(FP), DX
	MOVQ         to+16(FP), CX
	VBROADCASTSS dt+24(FP), Y0
	VBROADCASTSS limit+28(FP), Y1
	VBROADCASTSS long+32(FP), Y8
	MOVQ         expired+40(FP), DI
	VPMOVZXBD    packOrder<>(SB), Y9
	LEAQ         (SI)(DX*4), SI

	// From here on, DX and CX count bytes of expired.
	SHRQ $3, DX
	SHRQ $3, CX

	// Adding Y10, the lowest bit of the exponent, makes +Inf a negative integer.
	VPCMPEQD Y10, Y10, Y10
	VPSRLD   $31, Y10, Y10
	VPSLLD   $23, Y10, Y10
	VPADDD   Y10, Y8, Y11

loop:
	VMOVUPS (SI), Y2
	VMOVUPS 32(SI), Y3
	VMOVUPS 64(SI), Y4
	VMOVUPS 96(SI), Y5
	VSUBPS  Y0, Y2, Y2
	VSUBPS  Y0, Y3, Y3
	VSUBPS  Y0, Y4, Y4
	VSUBPS  Y0, Y5, Y5

	// Positive floats are in the order of their bits.
	VPMAXSD   Y2, Y3, Y6
	VPMAXSD   Y4, Y5, Y7
	VPMAXSD   Y6, Y7, Y6
	VPCMPGTD  Y8, Y6, Y6
	VMOVMSKPS Y6, AX
	TESTL     AX, AX
	JNZ       large

store:
	VMOVUPS Y2, (SI)
	VMOVUPS Y3, 32(SI)
	VMOVUPS Y4, 64(SI)
	VMOVUPS Y5, 96(SI)

	// Predicate 0x1a is "not greater", which holds for NaN.
	VCMPPS    $0x1a, Y1, Y2, Y2
	VCMPPS    $0x1a, Y1, Y3, Y3
	VCMPPS    $0x1a, Y1, Y4, Y4
	VCMPPS    $0x1a, Y1, Y5, Y5
	VPACKSSDW Y3, Y2, Y2
	VPACKSSDW Y5, Y4, Y4
	VPACKSSWB Y4, Y2, Y2
	VPERMD    Y2, Y9, Y2
	VPMOVMSKB Y2, AX
	MOVL      AX, (DI)(DX*1)
	ADDQ      $128, SI
	ADDQ      $4, DX
	CMPQ      DX, CX
	JNE       loop

done:
	SHLQ $3, DX
	MOVQ DX, end+48(FP)
	VZEROUPPER
	RET

	// The same test, but for those that never expire.
large:
	VPADDD    Y10, Y2, Y6
	VPADDD    Y10, Y3, Y7
	VPADDD    Y10, Y4, Y12
	VPADDD    Y10, Y5, Y13
	VPMAXSD   Y6, Y7, Y6
	VPMAXSD   Y12, Y13, Y7
	VPMAXSD   Y6, Y7, Y6
	VPCMPGTD  Y11, Y6, Y6
	VMOVMSKPS Y6, AX
	TESTL     AX, AX
	JZ        store
	JMP       done
