/* Traps on stores. */
#include "machines/traps.h"

RT_NOINLINE void rt_spring_trap(const rt_traps *traps, rt_spin *spin, uint16_t instruction,
                                uint32_t address, uint8_t value)
{
    if (traps->on_store(traps->context, &(rt_store){instruction, address, value}))
        rt_spin_spoil(spin);
}
