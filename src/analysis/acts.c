/* Moments, as a result tells of them. */
#include "analysis/moments.h"

typedef struct sample {
    rt_cycle cycle;
    uint32_t path; /* 0 until it is known */
} sample;

static void note_path(void *context, uint32_t path, rt_time_kind kind, rt_cycle until)
{
    sample *at = context;
    (void)kind;
    if (!at->path && until > at->cycle)
        at->path = path;
}

rt_act rt_act_of(rt_measurement *measured, const rt_moment *moment, rt_bookmark *bookmark,
                 rt_heap *heap)
{
    const rt_machine_type *type = measured->run->machine->type;
    rt_act act = {.where = rt_where_is(measured, moment->location, heap),
                  .field = moment->beam.field};
    if (moment->is_interrupt)
        snprintf(act.instruction, sizeof act.instruction, "(%s interrupt)",
                 type->sources[moment->source]);
    else
        type->cpu->disassemble(moment->bytes, moment->registers.pc, act.instruction,
                               sizeof act.instruction);
    /* An interrupt has the stack of what it interrupted. */
    sample at = {.cycle = moment->cycle - (moment->is_interrupt && moment->cycle)};
    uint32_t field = act.field - (at.cycle != moment->cycle && act.field);
    rt_replay_slices(measured, (rt_stretch){field, at.cycle, at.cycle + 1, bookmark}, note_path,
                     &at);
    act.stack = rt_stack_of(measured, at.path, heap);
    return act;
}

rt_where rt_variable_where(const rt_measurement *measured, rt_location location, uint32_t address,
                           rt_heap *heap)
{
    enum { LONGEST_VARIABLE = 8 };
    const rt_machine *machine = measured->run->machine;
    const rt_symbols *symbols = measured->program->symbols;
    rt_where where = {
        .place = {.address = machine->type->cpu->word_shift ? address : (uint16_t)address}};
    bool is_port = !machine->type->cpu->word_shift && address > UINT16_MAX;
    if (is_port)
        return (rt_where){.place.address = (uint8_t)address, .symbol = "port"};
    bool is_placed = location < machine->location_count;
    if (is_placed)
        where.place.bank = machine->type->place_of(machine, location).bank;
    for (uint32_t back = 0; back < LONGEST_VARIABLE && back <= address && !where.symbol; back++) {
        const rt_symbol *symbol =
            is_placed && back <= location ? rt_variable_at(symbols, location - back) : NULL;
        if (!symbol && symbols->has_pages && RT_PAGELESS + address < RT_PAGELESS_END)
            symbol = rt_variable_at(symbols, RT_PAGELESS + address - back);
        const char *name = symbol ? rt_printable(heap, symbol->name) : NULL;
        where.symbol = name && back ? rt_format(heap, "%s+%u", name, back) : name;
    }
    return where;
}
