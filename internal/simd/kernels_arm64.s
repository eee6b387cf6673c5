//go:build !purego

#include "textflag.h"

// Every kernel is PRODUCT around its own arithmetic. It keeps a block of 6 rows by
// 4 vectors of sums in registers, which leaves eight:
//
//	V0      a's word, in every lane (pairs: its low half)
//	V1      pairs: the word's high half; quads: 0x80 in every byte
//	V2, V3  distance: differences
//	V4–V7   the panel's 64 bytes for one k
//	V8–V31  sums

#define A          R0
#define STRIDE     R1 // in bytes
#define LIVE       R2
#define COUNT      R3 // what is left of live
#define PANELS     R4
#define OUT        R5
#define OUT_STRIDE R6 // in bytes
#define K          R7
#define A_AT       R8 // word k of the next row
#define B_AT       R9

// Instructions that Go's assembler lacks, with operands in its order. They take
// registers by number.
#define ENCODE(opcode, m, n, d) WORD $(opcode | (m)<<16 | (n)<<5 | (d))
#define FSUB_2D(m, n, d)   ENCODE(0x4ee0d400, m, n, d) // d = n − m
#define UMLAL_4S(m, n, d)  ENCODE(0x2e608000, m, n, d) // d += n × m, of 16-bit lanes 0–3
#define UMLAL2_4S(m, n, d) ENCODE(0x6e608000, m, n, d) // d += n × m, of 16-bit lanes 4–7
#define UDOT_4S(m, n, d)   ENCODE(0x6e809400, m, n, d) // d += Σ n × m, over each word's bytes
#define UCVTF_4S(n, d)     ENCODE(0x6e21d800, 0, n, d) // d = float32(n)

// EACH_ROW applies a macro to each row's sums: the number of the first, for the
// encodings, and the names of all four.
#define EACH_ROW(do) \
	do(8, V8, V9, V10, V11);    \
	do(12, V12, V13, V14, V15); \
	do(16, V16, V17, V18, V19); \
	do(20, V20, V21, V22, V23); \
	do(24, V24, V25, V26, V27); \
	do(28, V28, V29, V30, V31)

#define ZERO(s, s0, s1, s2, s3) \
	VMOVI $0, s0.B16; \
	VMOVI $0, s1.B16; \
	VMOVI $0, s2.B16; \
	VMOVI $0, s3.B16

#define STORE(s, s0, s1, s2, s3) \
	VST1.P [s0.B16, s1.B16, s2.B16, s3.B16], (OUT)(OUT_STRIDE)

#define STORE_INTEGERS(s, s0, s1, s2, s3) \
	UCVTF_4S(s, s);     \
	UCVTF_4S(s+1, s+1); \
	UCVTF_4S(s+2, s+2); \
	UCVTF_4S(s+3, s+3); \
	STORE(s, s0, s1, s2, s3)

// PRODUCT is the body of a Product whose words have 1<<shift bytes. For each k,
// panel loads V4–V7 from B_AT, and row adds one row's terms and advances A_AT.
#define PRODUCT(shift, panel, row, store) \
	MOVD   a_base+0(FP), A;               \
	MOVD   stride+24(FP), STRIDE;         \
	MOVD   live_base+32(FP), LIVE;        \
	MOVD   live_len+40(FP), COUNT;        \
	MOVD   b_base+56(FP), PANELS;         \
	MOVD   out_base+80(FP), OUT;          \
	MOVD   outStride+104(FP), OUT_STRIDE; \
	LSL    $shift, STRIDE;                \
	LSL    $shift, OUT_STRIDE;            \
	EACH_ROW(ZERO);                       \
	CBZ    COUNT, done;                   \
next:                                         \
	MOVW.P 4(LIVE), K;                    \
	ADD    K<<shift, A, A_AT;             \
	ADD    K<<6, PANELS, B_AT;            \
	panel;                                \
	EACH_ROW(row);                        \
	SUB    $1, COUNT;                     \
	CBNZ   COUNT, next;                   \
done:                                         \
	EACH_ROW(store);                      \
	RET

#define PANEL VLD1 (B_AT), [V4.B16, V5.B16, V6.B16, V7.B16]

#define BROADCAST(lanes) VLD1R.P (A_AT)(STRIDE), [V0.lanes]

#define FLOAT_ROW(lanes, s0, s1, s2, s3) \
	BROADCAST(lanes);                   \
	VFMLA V0.lanes, V4.lanes, s0.lanes; \
	VFMLA V0.lanes, V5.lanes, s1.lanes; \
	VFMLA V0.lanes, V6.lanes, s2.lanes; \
	VFMLA V0.lanes, V7.lanes, s3.lanes

#define FLOAT32_ROW(s, s0, s1, s2, s3) FLOAT_ROW(S4, s0, s1, s2, s3)
#define FLOAT64_ROW(s, s0, s1, s2, s3) FLOAT_ROW(D2, s0, s1, s2, s3)

#define SUBTRACT_SQUARES(b0, b1, s0, s1) \
	FSUB_2D(b0, 0, 2);         \
	FSUB_2D(b1, 0, 3);         \
	VFMLS V2.D2, V2.D2, s0.D2; \
	VFMLS V3.D2, V3.D2, s1.D2

#define DISTANCE_ROW(s, s0, s1, s2, s3) \
	BROADCAST(D2);                  \
	SUBTRACT_SQUARES(4, 5, s0, s1); \
	SUBTRACT_SQUARES(6, 7, s2, s3)

// The loads part each word's halves: V4 and V6 get eight columns' low ones each,
// and V5 and V7 their high ones.
#define PAIRS_PANEL \
	VLD2.P 32(B_AT), [V4.H8, V5.H8]; \
	VLD2   (B_AT), [V6.H8, V7.H8]

#define ADD_HALVES(half, b0, b1, s) \
	UMLAL_4S(half, b0, s);    \
	UMLAL2_4S(half, b0, s+1); \
	UMLAL_4S(half, b1, s+2);  \
	UMLAL2_4S(half, b1, s+3)

#define PAIRS_ROW(s, s0, s1, s2, s3) \
	VLD2R.P (A_AT)(STRIDE), [V0.H8, V1.H8]; \
	ADD_HALVES(0, 4, 6, s);                 \
	ADD_HALVES(1, 5, 7, s)

// The dot-product extension cannot multiply unsigned bytes by signed ones. Flipping
// the top bits gives b's bytes their 128 back, so a's bias word is not needed.
#define QUADS_PANEL \
	PANEL;                       \
	VEOR V1.B16, V4.B16, V4.B16; \
	VEOR V1.B16, V5.B16, V5.B16; \
	VEOR V1.B16, V6.B16, V6.B16; \
	VEOR V1.B16, V7.B16, V7.B16

#define QUADS_ROW(s, s0, s1, s2, s3) \
	BROADCAST(S4);      \
	UDOT_4S(0, 4, s);   \
	UDOT_4S(0, 5, s+1); \
	UDOT_4S(0, 6, s+2); \
	UDOT_4S(0, 7, s+3)

TEXT ·productNEONF32(SB), NOSPLIT, $0-112
	PRODUCT(2, PANEL, FLOAT32_ROW, STORE)

TEXT ·productNEONF64(SB), NOSPLIT, $0-112
	PRODUCT(3, PANEL, FLOAT64_ROW, STORE)

TEXT ·distanceNEONF64(SB), NOSPLIT, $0-112
	PRODUCT(3, PANEL, DISTANCE_ROW, STORE)

TEXT ·pairsNEONF32(SB), NOSPLIT, $0-112
	PRODUCT(2, PAIRS_PANEL, PAIRS_ROW, STORE_INTEGERS)

TEXT ·quadsNEONF32(SB), NOSPLIT, $0-112
	VMOVI $0x80, V1.B16
	PRODUCT(2, QUADS_PANEL, QUADS_ROW, STORE_INTEGERS)
