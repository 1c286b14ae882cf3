/* Random programs for the PlayStation. They work on t0 to t3, with s0 pointing at RAM, s1 at the
 * registers and s2 at the scratchpad. */
#ifndef RT_TESTS_GENERATED_PLAYSTATION_H
#define RT_TESTS_GENERATED_PLAYSTATION_H

#include "machines/machine.h"

#include <string.h>

/* An instruction, and the bits of it that are chosen at random. */
typedef struct mips_word {
    uint32_t bits, random;
} mips_word;

enum { MIPS_PIECE_WORDS = 9, ANY_S = 3 << 21, ANY_T = 3 << 16, ANY_D = 3 << 11 };

#define ANY_SUM                                                                                    \
    {                                                                                              \
        0x01084020, ANY_S | ANY_T | ANY_D | 7                                                      \
    }
#define ANY_LOAD                                                                                   \
    {                                                                                              \
        0x82080000, 7 << 26 | ANY_T | 0x1C                                                         \
    }
#define READ_BLANKS                                                                                \
    {                                                                                              \
        0x8E0C0100, 0                                                                              \
    } /* into t4 */
#define A_NOP                                                                                      \
    {                                                                                              \
        0x00000025, 0                                                                              \
    }

static const mips_word mips_pieces[][MIPS_PIECE_WORDS] = {
    {ANY_SUM, ANY_SUM},
    {{0x21080000, 7 << 26 | ANY_S | ANY_T | 0xFFFF}}, /* with a number */
    {{0x00084000, ANY_T | ANY_D | 0x7C3}},            /* a shift, or no instruction */
    {{0x01080018, ANY_S | ANY_T | 3}, ANY_SUM, {0x00004010, ANY_D | 2}}, /* multiply or divide */
    {ANY_LOAD, ANY_LOAD, ANY_SUM},
    {{0x3C088000, 0},
     {0x8D085100, 0},
     {0x8E480000, ANY_T | 0x1F}}, /* fused, and perhaps misaligned */
    {{0xA2080000, 3 << 26 | ANY_T | 0x1F}, {0xAE480000, ANY_T | 0x1C}},  /* stores */
    {{0x11080002, 3 << 26 | ANY_S | ANY_T}, ANY_LOAD, ANY_SUM, ANY_SUM}, /* a load in a slot */
    {{0x05000002, ANY_S | 0x110000}, ANY_SUM, ANY_SUM, ANY_SUM}, /* a test, which may link */
    {{0x11080002, ANY_T}, {0x15080002, ANY_T}, A_NOP, A_NOP, A_NOP, A_NOP, A_NOP}, /* a branch in a
                                                                                      slot */
    {{0x48880000, ANY_T | 0xF800}, {0x4A000000, 0x3F}, {0x48080000, ANY_T | 0xF800}}, /* the GTE */
    {{0x0C004014, 0}, ANY_LOAD},                              /* call the helper */
    {{0x340D0000, 0x3FFF}, {0x15A0FFFF, 0}, {0x25ADFFFF, 0}}, /* delay */
    /* Wait for a handler: with a timeout in a register, one in RAM, and a helper. */
    {{0x8E0E0100, 0},
     {0x340D0000, 0xFFFF},
     READ_BLANKS,
     {0x11A00003, 0},
     {0x25ADFFFF, 0},
     {0x118EFFFC, 0},
     A_NOP},
    {{0x8E0E0100, 0},
     {0x8E0D0010, 0},
     READ_BLANKS,
     {0x25AD0000, 0xFFFF},
     {0x01A8582A, 1},
     {0x118EFFFB, 0},
     {0xAE0D0010, 0}},
    {{0x8E0E0100, 0},
     {0x0C004014, 0},
     READ_BLANKS,
     A_NOP,
     {0x118EFFFC, 0},
     {0x25080000, ANY_T | ANY_S | 7}},
    {{0x8E2C0814, 0}, A_NOP, {0x0581FFFD, 0x10000}, A_NOP}, /* wait for an odd line */
    {{0x8E2C0100, 0x10}, A_NOP, {0x318C0040, 0x100}, {0x1180FFFC, 0}, A_NOP}, /* for a counter */
    {{0x340C0000, 0x378},
     {0xAE2C0104, 0x10},
     {0x340C4000, 0x3FFF},
     {0xAE2C0108, 0x10}},                                 /* set one */
    {{0x340C0001, 0x70}, {0xAE2C0074, 0}},                /* I_MASK */
    {{0x8E280100, ANY_T | 0x34}, A_NOP, {0xAE080008, 0}}, /* keep a counter */
};

static rt_media generate_playstation(rt_heap *heap, uint32_t seed)
{
    enum { HEADER_WORDS = 512, WORDS = 1024, START = 24 };
    static const uint32_t header[] = {0x582D5350, 0x45584520, 0,   0, 0x80010000 + 4 * START,
                                      0,          0x80010000, 2048};
    static const uint32_t code[] = {
        /* The handler counts interrupts, and steps over what raises any other exception. */
        0x401A6800, 0x401B7000, 0x335A007C, 0x17400007, 0, 0x8E1A0100, 0xAE200070, 0x275A0001,
        0xAE1A0100, 0x03600008, 0x42000010, 0x277B0004, 0x03600008, 0x42000010,
        /* The helper reads a counter into v0. */
        [20] = 0x8E220110, 0x03E00008, 0xAFA20000,
        /* The start takes the vector, and lets in the blank. */
        [START] = 0x3C108000, 0x3C0C0800, 0x358C4000, 0xAE0C0080, 0xAE000084, 0x36105000,
        0x3C121F80, 0x36511000, 0x340C0001, 0xAE2C0074, 0x3C0C4000, 0x358C0401, 0x408C6000};
    uint32_t *words = RT_NEW(heap, uint32_t, WORDS + 1);
    memcpy(words, header, sizeof header);
    memcpy(&words[HEADER_WORDS], code, sizeof code);
    uint32_t *at = &words[HEADER_WORDS + RT_COUNT(code)];
    for (uint32_t count = (seed = rt_hash(seed + 1ULL)) % 30 + 3; count; count--) {
        const mips_word *piece = mips_pieces[(seed = rt_hash(seed + 1ULL)) % RT_COUNT(mips_pieces)];
        for (size_t i = 0; i < MIPS_PIECE_WORDS && piece[i].bits; i++)
            *at++ = piece[i].bits ^ ((seed = rt_hash(seed + 1ULL)) & piece[i].random);
    }
    *at = 0x08004000 + RT_COUNT(code);
    return (rt_media){.program = {"generated.exe", (uint8_t *)words, WORDS * sizeof *words}};
}

#endif
