/* From an opcode to its operation. Only execute.h includes this, after the operations. */
#ifndef RT_CPU_SM83_DISPATCH_H
#define RT_CPU_SM83_DISPATCH_H

#define SM83_CASE(key, code, name, target, source)                                                 \
    case key:                                                                                      \
        op_##name(cpu, bus, (sm83_opcode){code, SM83_##target, SM83_##source});                    \
        break;

/* A host predicts far more plain branches than jumps through a table, and a game's code is long
 * enough to exhaust the latter. Squares are too sparse for a table, so this compiles to branches.
 */
RT_INLINE void execute_common(sm83 *cpu, sm83_bus *bus, unsigned code)
{
    switch (code * code) {
#define COMMON(code, name, target, source) SM83_CASE((code) * (code), code, name, target, source)
#define OPCODE(code, name, target, source)
#include "cpu/sm83/opcodes.def"
    default:
        RT_UNREACHABLE();
    }
}

RT_INLINE void execute_other(sm83 *cpu, sm83_bus *bus, uint8_t code)
{
    switch (code) {
#define COMMON(code, name, target, source)
#define OPCODE(code, name, target, source) SM83_CASE(code, code, name, target, source)
#include "cpu/sm83/opcodes.def"
    default:
        RT_UNREACHABLE();
    }
}

/* Runs the instruction whose opcode has just been fetched; `pc` is past the opcode. */
RT_INLINE void sm83_execute(sm83 *cpu, sm83_bus *bus, uint8_t code)
{
    static const bool is_common[256] = {
#define COMMON(code, name, target, source) [code] = true,
#define OPCODE(code, name, target, source)
#include "cpu/sm83/opcodes.def"
    };
    if (is_common[code])
        execute_common(cpu, bus, code);
    else
        execute_other(cpu, bus, code);
}

#endif
