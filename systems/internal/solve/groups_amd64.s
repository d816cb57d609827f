//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// A register holds one number of all four pairs, or two numbers of two: the even
// pairs or the odd ones. Unpacking turns either into the other.
// SI is the group, and DI the places or the velocities.

#define P1 pair__size
#define P2 (2*pair__size)
#define P3 (3*pair__size)

// MOVER loads the vectors of one side of two pairs, and leaves their offsets in two registers.
#define MOVER(first, second, r, s, low, both) \
	MOVL        (first)(SI), r  \
	MOVL        (second)(SI), s \
	SHLQ        $4, r           \
	SHLQ        $4, s           \
	VMOVUPD     (DI)(r*1), low  \
	VINSERTF128 $1, (DI)(s*1), both, both

// MOVERS loads a into Y0 and Y1, and b into Y2 and Y3, with the even pairs first.
#define MOVERS \
	MOVER(pair_a, P2+pair_a, AX, BX, X0, Y0)      \
	MOVER(P1+pair_a, P3+pair_a, CX, DX, X1, Y1)   \
	MOVER(pair_b, P2+pair_b, R8, R9, X2, Y2)      \
	MOVER(P1+pair_b, P3+pair_b, R10, R11, X3, Y3)

// WIDEN loads two float32 from each of two pairs.
#define WIDEN(first, second, low, both) \
	VMOVSD    (first)(SI), low       \
	VMOVHPS   (second)(SI), low, low \
	VCVTPS2PD low, both

// MOVE adds or subtracts the normals of two pairs, times one side's part of their amounts.
#define MOVE(op, side, parts, normals, r, s, low, both) \
	VPERMILPD    $side, parts, Y9 \
	VMULPD       Y9, normals, Y9  \
	op           Y9, both, both   \
	VMOVUPD      low, (DI)(r*1)   \
	VEXTRACTF128 $1, both, (DI)(s*1)

// PART is pair.part, for the amounts in Y6, and the normals in Y4 and Y5.
#define PART \
	WIDEN(pair_shareA, P2+pair_shareA, X7, Y7)    \
	WIDEN(P1+pair_shareA, P3+pair_shareA, X8, Y8) \
	VPERMILPD $0, Y6, Y9                          \
	VPERMILPD $15, Y6, Y6                         \
	VMULPD    Y9, Y7, Y7                          \
	VMULPD    Y6, Y8, Y8                          \
	MOVE(VADDPD, 0, Y7, Y4, AX, BX, X0, Y0)       \
	MOVE(VADDPD, 0, Y8, Y5, CX, DX, X1, Y1)       \
	MOVE(VSUBPD, 15, Y7, Y4, R8, R9, X2, Y2)      \
	MOVE(VSUBPD, 15, Y8, Y5, R10, R11, X3, Y3)

// NEXT goes on to the next group, if there is one. R12 counts the pairs.
#define NEXT \
	ADDQ $(4*pair__size), SI  \
	ADDQ $4, R12              \
	CMPQ R12, R14             \
	JGE  done                 \
	CMPB pair_grouped(SI), $0 \
	JNE  group

#define FOUR(name, value) \
	DATA  name+0(SB)/8, value  \
	DATA  name+8(SB)/8, value  \
	DATA  name+16(SB)/8, value \
	DATA  name+24(SB)/8, value \
	GLOBL name(SB), RODATA|NOPTR, $32

FOUR(noSign<>, $0x7fffffffffffffff)
FOUR(half<>, $0.5)
FOUR(one<>, $1.0)

// func pushAVX2(pairs *pair, n int, places *space.Vec) (done int, pushed bool)
TEXT ·pushAVX2(SB), NOSPLIT, $0-33
	MOVQ         pairs+0(FP), SI
	MOVQ         n+8(FP), R14
	MOVQ         places+16(FP), DI
	VXORPD       Y13, Y13, Y13     // the overlaps so far
	VXORPD       Y14, Y14, Y14
	XORQ         R12, R12

group:
	MOVERS
	VSUBPD    Y2, Y0, Y4
	VSUBPD    Y3, Y1, Y5
	VMULPD    Y4, Y4, Y6
	VMULPD    Y5, Y5, Y7
	VUNPCKLPD Y7, Y6, Y8
	VUNPCKHPD Y7, Y6, Y6
	VADDPD    Y6, Y8, Y6
	VCMPPD    $14, Y14, Y6, Y7 // greater
	VMOVMSKPD Y7, R13
	CMPL      R13, $15
	JNE       done

	VSQRTPD      Y6, Y6
	VMOVUPD      one<>(SB), Y7
	VDIVPD       Y6, Y7, Y7
	VPERMILPD    $0, Y7, Y8
	VPERMILPD    $15, Y7, Y7
	VMULPD       Y8, Y4, Y4
	VMULPD       Y7, Y5, Y5
	VMOVUPD      X4, pair_normal(SI)
	VMOVUPD      X5, (P1+pair_normal)(SI)
	VEXTRACTF128 $1, Y4, (P2+pair_normal)(SI)
	VEXTRACTF128 $1, Y5, (P3+pair_normal)(SI)

	WIDEN(pair_reach, P2+pair_reach, X7, Y7)
	WIDEN(P1+pair_reach, P3+pair_reach, X8, Y8)
	VUNPCKHPD Y8, Y7, Y9          // slack
	VUNPCKLPD Y8, Y7, Y7          // reach
	VSUBPD    Y6, Y7, Y6          // depth
	VCVTPD2PSY Y6, X7
	VMOVSS     X7, pair_depth(SI)
	VEXTRACTPS $1, X7, (P1+pair_depth)(SI)
	VEXTRACTPS $2, X7, (P2+pair_depth)(SI)
	VEXTRACTPS $3, X7, (P3+pair_depth)(SI)
	VCMPPD    $14, Y9, Y6, Y8     // overlaps
	VSUBPD    Y9, Y14, Y9
	VCMPPD    $13, Y9, Y6, Y10    // touches
	VORPD     Y8, Y13, Y13
	VANDPD    one<>(SB), Y8, Y8
	VMULPD    Y8, Y6, Y6
	PART

	// This product spreads four bits over four bytes.
	VMOVMSKPD Y10, AX
	IMULL     $0x00204081, AX
	ANDL      $0x01010101, AX
	ORB       AL, pair_touches(SI)
	ORB       AH, (P1+pair_touches)(SI)
	SHRL      $16, AX
	ORB       AL, (P2+pair_touches)(SI)
	ORB       AH, (P3+pair_touches)(SI)
	NEXT

done:
	MOVQ   R12, done+24(FP)
	VPTEST Y13, Y13
	SETNE  pushed+32(FP)
	VZEROUPPER
	RET

// func exchangeAVX2(pairs *pair, n int, velocities *space.Vec) (done int)
TEXT ·exchangeAVX2(SB), NOSPLIT, $0-32
	MOVQ pairs+0(FP), SI
	MOVQ n+8(FP), R14
	MOVQ velocities+16(FP), DI
	XORQ R12, R12

group:
	MOVERS
	VMOVUPD     pair_normal(SI), X4
	VMOVUPD     (P1+pair_normal)(SI), X5
	VINSERTF128 $1, (P2+pair_normal)(SI), Y4, Y4
	VINSERTF128 $1, (P3+pair_normal)(SI), Y5, Y5
	VSUBPD      Y0, Y2, Y6
	VSUBPD      Y1, Y3, Y7
	VMULPD      Y4, Y6, Y6
	VMULPD      Y5, Y7, Y7
	VUNPCKLPD   Y7, Y6, Y8
	VUNPCKHPD   Y7, Y6, Y6
	VADDPD      Y6, Y8, Y6
	VANDPD      noSign<>(SB), Y6, Y7
	VADDPD      Y7, Y6, Y6
	VMULPD      half<>(SB), Y6, Y6
	VPXOR       X7, X7, X7
	VPINSRB     $0, pair_touches(SI), X7, X7
	VPINSRB     $4, (P1+pair_touches)(SI), X7, X7
	VPINSRB     $8, (P2+pair_touches)(SI), X7, X7
	VPINSRB     $12, (P3+pair_touches)(SI), X7, X7
	VCVTDQ2PD   X7, Y7
	VMULPD      Y7, Y6, Y6
	PART
	NEXT

done:
	MOVQ R12, done+24(FP)
	VZEROUPPER
	RET
