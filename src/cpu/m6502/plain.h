/* The 6502 on a bus that only reads, writes and decides branches. Define those parts of it first.
 */
#ifndef RT_CPU_M6502_PLAIN_H
#define RT_CPU_M6502_PLAIN_H

#define bus_was_held(bus) false
#define bus_poll_early(bus) (void)0
#define bus_on_mask(bus, cpu, was_masked, is_pulled) (void)(was_masked)
#define bus_vector(bus, vector) (vector)
#define bus_on_call(bus, cpu, return_address) (void)(return_address)
#define bus_on_return(bus, cpu, slot) (void)(slot)
#define bus_on_jump(bus, cpu, is_computed) (void)0
#define bus_on_jam(bus) (void)0

#include "cpu/m6502/execute.h"

#endif
