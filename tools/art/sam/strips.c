/* Compiles a picture into strips. Each goes down its even rows and back up its odd ones.
 *
 * A tile starts on an even row of the screen, so bit 7 of L picks the row of a pair. A sprite can
 * start on either, and is entered with DE = 128 to move between them. */
#include "sam/level.h"
#include "sam/z80.h"

#include <string.h>

enum { ALL_CLEAR = 0xFF, WORTH_A_REGISTER = 3 };

static void emit(sam_code *code, unsigned byte)
{
    code->bytes[code->size++] = (uint8_t)byte;
}

static void emit_two(sam_code *code, unsigned first, unsigned second)
{
    emit(code, first);
    emit(code, second);
}

/* Gives the commonest values a register each, and the others AT_HL. */
static void load_registers(const sam_picture *picture, unsigned x, bool is_sprite,
                           uint8_t holders[UINT8_MAX + 1], sam_code *code)
{
    static const uint8_t registers[] = {REG_A, REG_C, REG_D, REG_E};
    uint8_t counts[UINT8_MAX + 1] = {0};
    size_t spare = is_sprite ? 2 : RT_COUNT(registers);
    bool needs_a = false;
    memset(holders, AT_HL, UINT8_MAX + 1);
    for (unsigned y = 0; y < TILE_SIDE; y++) {
        counts[picture->bytes[y][x]] += !picture->clear[y][x];
        needs_a |= picture->clear[y][x] && picture->clear[y][x] != ALL_CLEAR;
    }
    for (size_t i = needs_a; i < spare; i++) {
        unsigned best = 0;
        for (unsigned value = 0; value <= UINT8_MAX; value++)
            best = counts[value] > counts[best] ? value : best;
        if (counts[best] < WORTH_A_REGISTER)
            return;
        counts[best] = 0;
        holders[best] = registers[i];
        emit_two(code, ld_number(registers[i]), best);
    }
}

static void store(sam_code *code, uint8_t value, uint8_t clear, unsigned holder)
{
    if (clear) {
        emit(code, ld_register(REG_A, AT_HL));
        emit_two(code, AND, clear);
        if (value)
            emit_two(code, OR, value);
        emit(code, ld_register(AT_HL, REG_A));
    } else if (holder == AT_HL) {
        emit_two(code, ld_number(AT_HL), value);
    } else {
        emit(code, ld_register(AT_HL, holder));
    }
}

static void move_to_pair(sam_code *code, unsigned *pair, unsigned to)
{
    for (; *pair < to; ++*pair)
        emit(code, INC_H);
    for (; *pair > to; --*pair)
        emit(code, DEC_H);
}

static void compile_strip(const sam_picture *picture, unsigned x, bool is_sprite, sam_code *code)
{
    uint8_t holders[UINT8_MAX + 1];
    load_registers(picture, x, is_sprite, holders, code);
    unsigned pair = 0;
    bool is_odd = false;
    for (unsigned i = 0; i < TILE_SIDE; i++) {
        unsigned y = i < TILE_SIDE / 2 ? 2 * i : 2 * (TILE_SIDE - i) - 1;
        uint8_t value = picture->bytes[y][x];
        if (picture->clear[y][x] == ALL_CLEAR)
            continue;
        if (y % 2 && !is_odd && is_sprite)
            emit(code, ADD_HL_DE);
        else if (y % 2 && !is_odd)
            emit_two(code, PREFIX_BITS, SET_7_L);
        is_odd = y % 2;
        move_to_pair(code, &pair, y / 2);
        store(code, value, picture->clear[y][x], holders[value]);
    }
    if (is_odd && is_sprite) {
        emit(code, ADD_HL_DE);
        pair++;
    } else if (is_odd) {
        emit_two(code, PREFIX_BITS, RES_7_L);
    }
    move_to_pair(code, &pair, 0);
    emit(code, INC_L);
}

void sam_compile_strips(const sam_picture *picture, bool is_sprite, sam_strips *strips)
{
    strips->code.size = 0;
    for (unsigned x = 0; x < TILE_BYTES; x++) {
        strips->starts[x] = strips->code.size;
        compile_strip(picture, x, is_sprite, &strips->code);
        if (x < TILE_BYTES - 1)
            emit_two(&strips->code, DEC_B, RET_Z);
    }
    emit(&strips->code, RET);
}
