/* The Z80's block instructions, as part of execute.h. Bit 3 of the opcode steps down, and bit 4
 * repeats, by going back to run the instruction again. */
#ifndef RT_CPU_Z80_BLOCKS_H
#define RT_CPU_Z80_BLOCKS_H

enum { REPEATS = 0x10, REPEAT_CYCLES = 5 };

RT_INLINE int step_of(z80_opcode op)
{
    return op.code & 0x08 ? -1 : 1;
}

/* If it does, the spare flags come from its own address. */
RT_INLINE bool repeats(z80 *cpu, z80_bus *bus, z80_opcode op, bool goes_on)
{
    note_flags(cpu, bus);
    if (!(op.code & REPEATS) || !goes_on)
        return false;
    bus_idle(bus, REPEAT_CYCLES);
    cpu->pc -= 2;
    cpu->f = (uint8_t)((cpu->f & ~Z80_SPARE) | (cpu->pc >> 8 & Z80_SPARE));
    bus_rest(bus)->wz = cpu->pc + 1;
    return true;
}

RT_INLINE unsigned count_and_spare(z80 *cpu, unsigned spare)
{
    return (--cpu->bc ? Z80_PV : 0) | (spare & Z80_X) | (spare << 4 & Z80_Y);
}

/* Goes straight into the next round, whose flags and WZ will replace this one's. */
RT_INLINE bool runs_on(z80 *cpu, z80_bus *bus, z80_opcode op)
{
    if (!(op.code & REPEATS) || cpu->bc <= 2 || !bus_restarts(bus, op.code, REPEAT_CYCLES))
        return false;
    bus_idle(bus, REPEAT_CYCLES);
    cpu->bc--;
    cpu->pc -= 2;
    fetch_opcode(cpu, bus);
    fetch_opcode(cpu, bus);
    return true;
}

RT_INLINE void move_block(z80 *cpu, z80_bus *bus, z80_opcode op)
{
    uint8_t value = 0;
    do {
        value = bus_read(bus, cpu->hl);
        bus_write(bus, cpu->de, value);
        bus_idle(bus, 2);
        cpu->hl += step_of(op);
        cpu->de += step_of(op);
    } while (runs_on(cpu, bus, op));
    cpu->f = (uint8_t)((cpu->f & (Z80_S | Z80_Z | Z80_C)) | count_and_spare(cpu, cpu->a + value));
    repeats(cpu, bus, op, cpu->bc);
}

RT_INLINE void search_block(z80 *cpu, z80_bus *bus, z80_opcode op)
{
    unsigned carry = cpu->f & Z80_C;
    unsigned difference = sum_of(cpu, cpu->a, bus_read(bus, cpu->hl), 0, true);
    bus_idle(bus, 5);
    cpu->hl += step_of(op);
    bus_rest(bus)->wz += step_of(op);
    cpu->f = (uint8_t)((cpu->f & (Z80_S | Z80_Z | Z80_H | Z80_N)) | carry |
                       count_and_spare(cpu, difference - (cpu->f & Z80_H ? 1 : 0)));
    repeats(cpu, bus, op, cpu->bc && difference);
}

/* One that repeats has been through another step of B by the time that its flags are set. */
RT_INLINE void end_transfer(z80 *cpu, z80_bus *bus, z80_opcode op, unsigned value, unsigned addend)
{
    unsigned count = cpu->bc >> 8;
    unsigned sum = value + (addend & 0xFF);
    cpu->f = (uint8_t)(sign_and_zero(count) | (value >> 6 & Z80_N) |
                       (sum > 0xFF ? Z80_H | Z80_C : 0) | parity((sum & 7) ^ count));
    if (!repeats(cpu, bus, op, count))
        return;
    unsigned next = sum <= 0xFF ? count : value & 0x80 ? count - 1 : count + 1;
    cpu->f = (uint8_t)(((cpu->f & ~Z80_H) ^ parity(next & 7) ^ Z80_PV) | ((next ^ count) & Z80_H));
}

RT_INLINE void read_block(z80 *cpu, z80_bus *bus, z80_opcode op)
{
    bus_idle(bus, 1);
    uint8_t value = bus_in(bus, cpu->bc);
    bus_write(bus, cpu->hl, value);
    bus_rest(bus)->wz = (uint16_t)(cpu->bc + step_of(op));
    cpu->bc -= 0x100;
    cpu->hl += step_of(op);
    end_transfer(cpu, bus, op, value, bus_rest(bus)->wz);
}

RT_INLINE void write_block(z80 *cpu, z80_bus *bus, z80_opcode op)
{
    bus_idle(bus, 1);
    uint8_t value = bus_read(bus, cpu->hl);
    cpu->bc -= 0x100;
    bus_out(bus, cpu->bc, value);
    bus_rest(bus)->wz = (uint16_t)(cpu->bc + step_of(op));
    cpu->hl += step_of(op);
    end_transfer(cpu, bus, op, value, cpu->hl);
}

#define op_ldi move_block
#define op_ldd move_block
#define op_ldir move_block
#define op_lddr move_block
#define op_cpi search_block
#define op_cpd search_block
#define op_cpir search_block
#define op_cpdr search_block
#define op_ini read_block
#define op_ind read_block
#define op_inir read_block
#define op_indr read_block
#define op_outi write_block
#define op_outd write_block
#define op_otir write_block
#define op_otdr write_block

#endif
