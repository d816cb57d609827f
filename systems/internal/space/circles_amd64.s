//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// TOUCHED sets a bit of mask for each of four circles that the probe in Y0, Y1 and Y2 touches.
#define TOUCHED(offset, mask) \
	VCVTPS2PD offset(R8)(AX*4), Y4  \
	VCVTPS2PD offset(R9)(AX*4), Y5  \
	VCVTPS2PD offset(R10)(AX*4), Y6 \
	VSUBPD    Y4, Y0, Y4            \
	VSUBPD    Y5, Y1, Y5            \
	VADDPD    Y6, Y2, Y6            \
	VMULPD    Y4, Y4, Y4            \
	VMULPD    Y5, Y5, Y5            \
	VMULPD    Y6, Y6, Y6            \
	VADDPD    Y5, Y4, Y4            \
	VCMPPD    $2, Y6, Y4, Y4        \
	VMOVMSKPD Y4, mask

// Byte n has its lowest n bits set.
DATA lowBits<>+0(SB)/8, $0x7f3f1f0f07030100
DATA lowBits<>+8(SB)/8, $0xff
GLOBL lowBits<>(SB), RODATA|NOPTR, $16

// func touchAVX2(c *circles, probes *probe, n int, out *Pair, most int, orders *[256][8]uint8) (waiting, found int)
//
// It notes which lanes touch for up to 64 groups of circles, and only then writes their
// pairs. A store whose address depends on a test would hold up the loads of the next.
TEXT ·touchAVX2(SB), 0, $1024-64
	MOVQ c+0(FP), AX
	MOVQ circles_x(AX), R8
	MOVQ circles_y(AX), R9
	MOVQ circles_radius(AX), R10
	MOVQ probes+8(FP), SI
	MOVQ n+16(FP), R12
	XORQ R14, R14

	LEAQ lowBits<>(SB), R11

batch:
	LEAQ notes-1024(SP), DI
	XORQ R13, R13

probe:
	VBROADCASTSS probe_x(SI), X0
	VBROADCASTSS probe_y(SI), X1
	VBROADCASTSS probe_radius(SI), X2
	VCVTPS2PD    X0, Y0
	VCVTPS2PD    X1, Y1
	VCVTPS2PD    X2, Y2
	MOVL         probe_from(SI), AX

eight:
	CMPQ R14, most+32(FP)
	JGT  pause
	CMPQ R13, $1024
	JEQ  pause
	TOUCHED(0, BX)
	TOUCHED(16, DX)
	SHLL $4, DX
	ORL  DX, BX

	// Lanes past the end of the stretch do not count.
	MOVL    probe_to(SI), CX
	SUBL    AX, CX
	MOVL    $8, DX
	CMPL    CX, DX
	CMOVLGT DX, CX
	MOVBLZX (R11)(CX*1), DX
	ANDL    DX, BX

	MOVL    probe_body(SI), DX
	MOVL    BX, (DI)(R13*1)
	MOVL    AX, 4(DI)(R13*1)
	MOVL    DX, 8(DI)(R13*1)
	MOVL    R14, 12(DI)(R13*1)
	ADDQ    $16, R13
	POPCNTL BX, BX
	ADDQ    BX, R14
	ADDL    $8, AX
	CMPL    AX, probe_to(SI)
	JLT     eight
	ADDQ    $probe__size, SI
	DECQ    R12
	JNZ     probe
	JMP     write

pause:
	MOVL AX, probe_from(SI)

write:
	MOVQ orders+40(FP), DX
	ADDQ DI, R13

note:
	MOVL         (DI), BX
	MOVL         12(DI), CX
	SHLQ         $3, CX
	ADDQ         out+24(FP), CX
	VPBROADCASTD 8(DI), Y3
	VPMOVZXBD    (DX)(BX*8), Y4
	VPBROADCASTD 4(DI), Y5
	VPADDD       Y5, Y4, Y4
	VPUNPCKLDQ   Y4, Y3, Y5
	VPUNPCKHDQ   Y4, Y3, Y6
	VMOVDQU      Y5, (CX)
	VMOVDQU      Y6, 32(CX)
	ADDQ         $16, DI
	CMPQ         DI, R13
	JNE          note

	TESTQ R12, R12
	JZ    done
	CMPQ  R14, most+32(FP)
	JLE   batch

done:
	MOVQ R12, waiting+48(FP)
	MOVQ R14, found+56(FP)
	VZEROUPPER
	RET
