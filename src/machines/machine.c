/* The table of machines, and how each reports a stop, the end of a field and a fault. */
#include "machines/machine.h"

#include <stdarg.h>

extern const rt_machine_type gb_machine_type, c64_machine_type, sam_machine_type, ps_machine_type,
    vectrex_machine_type;

const rt_machine_type *const rt_machine_types[] = {&gb_machine_type,  &c64_machine_type,
                                                   &sam_machine_type, &vectrex_machine_type,
                                                   &ps_machine_type,  NULL};

void rt_machine_stop(rt_machine *machine, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!machine->stopped[0])
        vsnprintf(machine->stopped, sizeof machine->stopped, format, arguments);
    va_end(arguments);
}

void rt_machine_restored(rt_machine *machine)
{
    machine->stopped[0] = 0;
    machine->type->restored(machine);
}

const char *rt_machine_end_field(rt_machine *machine, uint32_t period)
{
    rt_emit(
        machine->observer,
        (rt_event){.kind = RT_EVENT_FIELD, .cycle = machine->type->now(machine), .value = period});
    rt_flush_events(machine->observer);
    return machine->stopped[0] ? machine->stopped : NULL;
}

_Static_assert(sizeof(((rt_fault *)0)->code) >= RT_CODE_BYTES, "it holds any instruction");

static rt_fault *count_fault(rt_machine *machine, rt_rule rule, rt_severity severity,
                             rt_location location, const rt_beam *moment)
{
    rt_faults *faults = machine->observer->faults;
    rt_fault *fault = faults ? rt_count_fault(faults, rule, severity, location) : NULL;
    if (fault) {
        fault->beam = moment ? *moment : machine->type->beam(machine);
        fault->has_code = true;
        for (rt_location at = location;
             at < machine->location_count && at - location < RT_CODE_BYTES; at++)
            fault->code[at - location] = machine->type->byte_at(machine, at);
        rt_emit(machine->observer, (rt_event){.kind = RT_EVENT_FAULT,
                                              .cycle = machine->type->now(machine),
                                              .value = (uint32_t)(fault - faults->list.items),
                                              .stack = fault->beam.clock,
                                              .detail = moment != NULL});
    }
    return fault;
}

rt_fault *rt_machine_fault(rt_machine *machine, rt_rule rule, rt_severity severity,
                           rt_location location)
{
    return count_fault(machine, rule, severity, location, NULL);
}

void rt_machine_oversleeps(rt_machine *machine)
{
    rt_emit(machine->observer,
            (rt_event){.kind = RT_EVENT_MISS, .cycle = machine->type->now(machine)});
}

rt_beam rt_machine_suspect(rt_machine *machine)
{
    rt_emit(machine->observer,
            (rt_event){.kind = RT_EVENT_SUSPECT, .cycle = machine->type->now(machine)});
    return machine->type->beam(machine);
}

rt_fault *rt_machine_past_fault(rt_machine *machine, rt_rule rule, rt_severity severity,
                                rt_location location, rt_beam moment)
{
    return count_fault(machine, rule, severity, location, &moment);
}
