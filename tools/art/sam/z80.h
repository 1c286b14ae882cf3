/* The Z80's instructions that the level's code is made of. */
#ifndef ART_SAM_Z80_H
#define ART_SAM_Z80_H

enum { REG_B, REG_C, REG_D, REG_E, REG_H, REG_L, AT_HL, REG_A };

enum {
    LD_BC = 0x01,
    DEC_B = 0x05,
    ADD_HL_DE = 0x19,
    LD_NEXT = 0x21, /* after PREFIX_IX */
    INC_H = 0x24,
    DEC_H = 0x25,
    INC_L = 0x2C,
    DEC_L = 0x2D,
    DEC_SP = 0x3B,
    RES_7_L = 0xBD, /* after PREFIX_BITS */
    JP = 0xC3,
    PUSH_BC = 0xC5,
    ADD_A = 0xC6,
    RET_Z = 0xC8,
    RET = 0xC9,
    PREFIX_BITS = 0xCB,
    PREFIX_IX = 0xDD,
    AND = 0xE6,
    JP_INDEX = 0xE9,
    OR = 0xF6,
    LD_SP_HL = 0xF9,
    PREFIX_IY = 0xFD,
    SET_7_L = 0xFD, /* after PREFIX_BITS */
};

static inline unsigned ld_register(unsigned to, unsigned from)
{
    return 0x40 | to << 3 | from;
}

static inline unsigned ld_number(unsigned to)
{
    return 0x06 | to << 3;
}

/* An instruction for BC, for the pair that starts with this register instead. */
static inline unsigned for_pair(unsigned opcode, unsigned high)
{
    return opcode | high << 3;
}

#endif
