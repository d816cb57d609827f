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

// func ageAVX2(lifetimes *components.Lifetime, n int, dt, limit float32, expired *Expired)
TEXT ·ageAVX2(SB), NOSPLIT, $0-32
	MOVQ         lifetimes+0(FP), SI
	MOVQ         n+8(FP), CX
	VBROADCASTSS dt+16(FP), Y0
	VBROADCASTSS limit+20(FP), Y1
	MOVQ         expired+24(FP), DI

loop:
	VMOVUPS (SI), Y2
	VMOVUPS 32(SI), Y3
	VSUBPS  Y0, Y2, Y2
	VSUBPS  Y0, Y3, Y3
	VMOVUPS Y2, (SI)
	VMOVUPS Y3, 32(SI)

	// Predicate 0x1a is "not greater", which holds for NaN.
	VCMPPS    $0x1a, Y1, Y2, Y2
	VCMPPS    $0x1a, Y1, Y3, Y3
	VMOVMSKPS Y2, AX
	VMOVMSKPS Y3, BX
	MOVB      AX, (DI)
	MOVB      BX, 1(DI)
	ADDQ      $64, SI
	ADDQ      $2, DI
	SUBQ      $16, CX
	JNZ       loop
	VZEROUPPER
	RET
