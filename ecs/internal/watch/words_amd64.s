//go:build !purego

#include "textflag.h"

// HALVES sets each 4 bytes of r to ones if they are equal in a and b.
#define HALVES(at, r) \
	MOVOU   (at)(SI)(CX*1), r;  \
	MOVOU   (at)(DI)(CX*1), X6; \
	PCMPEQL X6, r

// WORDS sets 2 bytes of r to ones for each of 8 words that is equal.
#define WORDS(at, r) \
	HALVES(at, r);     \
	HALVES(at+16, X2); \
	HALVES(at+32, X3); \
	HALVES(at+48, X4); \
	PACKSSLW X2, r;    \
	PACKSSLW X4, X3;   \
	PACKSSWB X3, r;    \
	PCMPEQW  X7, r

// func differingWords(a, b []byte) (words uint64)
TEXT ·differingWords(SB), NOSPLIT, $0-56
	MOVQ    a_base+0(FP), SI
	MOVQ    a_len+8(FP), CX
	MOVQ    b_base+24(FP), DI
	XORL    AX, AX
	PCMPEQL X7, X7

step:
	WORDS(-128, X0)
	WORDS(-64, X1)
	PACKSSWB X1, X0
	PMOVMSKB X0, BX
	XORL     $0xffff, BX
	SHLQ     $16, AX
	ORQ      BX, AX
	SUBQ     $128, CX
	JG       step
	MOVQ     AX, words+48(FP)
	RET
