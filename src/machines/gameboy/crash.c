/* The signs that a program has crashed, other than an opcode that does not exist. */
#include "machines/gameboy/gameboy.h"

enum { RST_38_VECTOR = 0x38, BLANK_BYTES = 256 };

static bool is_unwritten(const gameboy *gb, uint16_t pc)
{
    bool keeps_writers = (pc >= GB_WRAM && pc < GB_OAM) || (pc >= GB_HRAM && pc < GB_IO + GB_IE);
    return keeps_writers && !gb->state.writers[gb_location(gb, pc) - gb->cartridge.rom_bytes];
}

/* Only RAM is looked at: in ROM, a long row of `nop` can be a delay. */
static bool is_blank(const gameboy *gb, uint16_t pc)
{
    if (pc < GB_VRAM || pc > GB_OAM - BLANK_BYTES)
        return false;
    for (unsigned i = 0; i < BLANK_BYTES; i++)
        if (gb_memory_byte(gb, (uint16_t)(pc + i)))
            return false;
    return true;
}

bool gb_stop_if_astray(gameboy *gb, uint16_t pc, uint8_t code)
{
    /* Empty ROM is $FF, which calls $0038. If that is empty too, the stack overwrites all RAM. */
    if (pc == RST_38_VECTOR && code == SM83_RST_38)
        gb_stop(gb, RT_CRASHED "it ran into empty memory, and `rst $38` is calling itself");
    else if (is_unwritten(gb, pc))
        gb_stop(gb, RT_CRASHED "it ran into RAM that was never written, at $%04X", pc);
    else if (is_blank(gb, pc))
        gb_stop(gb, RT_CRASHED "it ran into empty memory at $%04X", pc);
    return gb->machine.stopped[0];
}

void gb_check_stack(gameboy *gb, uint16_t stack)
{
    if (stack < GB_VRAM || (stack >= GB_SRAM && !gb->cartridge.ram_bytes))
        gb_stop(gb,
                RT_CRASHED
                "the stack has run away: the call at $%04X pushed to $%04X, where there is no RAM",
                gb->instruction, stack);
}
