//go:build !purego

#include "textflag.h"

// func streamLines(at unsafe.Pointer, lines uintptr)
TEXT ·streamLines(SB), NOSPLIT, $0-16
	MOVQ  at+0(FP), DI
	MOVQ  lines+8(FP), CX
	MOVOU -16(DI), X0

line:
	MOVNTO X0, 0(DI)
	MOVNTO X0, 16(DI)
	MOVNTO X0, 32(DI)
	MOVNTO X0, 48(DI)
	ADDQ   $64, DI
	DECQ   CX
	JNZ    line
	SFENCE
	RET
