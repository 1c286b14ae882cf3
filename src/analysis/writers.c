/* --watch: every writer of some bytes, from traps that are set while the run is measured. */
#include "analysis/moments.h"

#include "core/lines.h"

#include <string.h>

enum { MOST_WRITERS = 1000, ADDRESSES = 0x20000 /* memory, then ports */ };

typedef struct tally {
    rt_writer writer;
    rt_moment first;
} tally;

typedef struct target {
    const char *text;
    rt_location location; /* it may be pageless; RT_NOWHERE for a register by its name */
    uint32_t address;
    rt_location cover;         /* the chip that lies over it, or RT_NOWHERE */
    const char *register_name; /* or NULL */
    bool is_ram;
    uint8_t value; /* that the stores so far should have left */
    RT_ARRAY(tally) tallies;
    rt_map index;
    rt_map seen; /* each tally's values */
    uint64_t unlisted;
} target;

typedef struct watcher {
    rt_rider rider;
    rt_run *run;
    rt_machine *machine;
    rt_heap *heap; /* of the pass */
    RT_ARRAY(target) targets;
} watcher;

/* A change that no instruction made has no moment of its own, and is given the next. */
static void count(watcher *watch, target *of, const rt_moment *moment, uint32_t value,
                  bool is_outside)
{
    uint64_t key = is_outside             ? rt_pair(1, 0)
                   : moment->is_interrupt ? rt_pair(2, moment->source)
                                          : rt_pair(3U << 8 | moment->bytes[0], moment->location);
    uint32_t index = rt_map_get(&of->index, key);
    if (index == RT_NONE && of->tallies.count == MOST_WRITERS) {
        of->unlisted++;
        return;
    }
    if (index == RT_NONE) {
        index = (uint32_t)of->tallies.count;
        rt_map_put(watch->heap, &of->index, key, index);
        *RT_PUSH(watch->heap, of->tallies) = (tally){{.is_outside = is_outside}, .first = *moment};
    }
    tally *its = &of->tallies.items[index];
    rt_writer *writer = &its->writer;
    writer->count++;
    writer->last_field = moment->beam.field;
    writer->last_value = value;
    if (writer->distinct == RT_MOST_DISTINCT ||
        rt_map_get(&of->seen, rt_pair(index, value)) != RT_NONE)
        return;
    rt_map_put(watch->heap, &of->seen, rt_pair(index, value), 0);
    if (writer->distinct < RT_WRITER_VALUES)
        writer->values[writer->distinct] = value;
    writer->distinct++;
}

static bool hits(const watcher *watch, const target *of, const rt_touch *touch)
{
    if (rt_is_pageless(of->location) ? touch->address == of->address
                                     : touch->location == of->location)
        return true;
    if (touch->location == of->cover)
        return true;
    const char *name = of->register_name && !touch->is_ram
                           ? watch->machine->type->register_name(touch->address)
                           : NULL;
    return name && strcmp(name, of->register_name) == 0;
}

/* A processor of words is shown all that its store wrote. */
static uint32_t value_of(const watcher *watch, const rt_moment *moment, const rt_touch *touch)
{
    if (!watch->machine->type->cpu->word_shift)
        return touch->value;
    uint32_t value = 0;
    for (unsigned i = moment->touch_count; i--;)
        value = moment->touches[i].is_write ? value << 8 | moment->touches[i].value : value;
    return value;
}

static void note_change(watcher *watch, target *of, const rt_moment *moment)
{
    const rt_machine *machine = watch->machine;
    uint8_t now = of->is_ram ? machine->type->byte_at(machine, of->location) : of->value;
    if (now == of->value)
        return;
    of->value = now;
    count(watch, of, moment, now, true);
}

static bool note_stores(void *context, const rt_moment *moment)
{
    watcher *watch = context;
    bool is_wanted = false;
    for (target *of = watch->targets.items; of < watch->targets.items + watch->targets.count;
         of++) {
        if (!moment->is_interrupt)
            note_change(watch, of, moment);
        for (const rt_touch *touch = moment->touches; touch < moment->touches + moment->touch_count;
             touch++) {
            if (!touch->is_write || !hits(watch, of, touch))
                continue;
            of->value = touch->value;
            is_wanted = true;
            count(watch, of, moment, value_of(watch, moment, touch), false);
        }
    }
    return is_wanted;
}

/* Places */

static const char *register_named(const rt_machine_type *type, const char *text)
{
    for (uint32_t address = 0; address < ADDRESSES; address++) {
        const char *name = type->register_name(address);
        if (name && rt_same_word(name, text))
            return name;
    }
    return NULL;
}

/* Where addresses are too many to search, a register has one place. */
static rt_location register_location(const rt_machine *machine, const char *text)
{
    const rt_machine_type *type = machine->type;
    for (rt_location at = 0; type->cpu->word_shift && at < machine->location_count; at++) {
        const char *name = type->register_name(type->place_of(machine, at).address);
        if (name && rt_same_word(name, text))
            return at;
    }
    return RT_NOWHERE;
}

/* A symbol or an address, with or without an offset; or a hardware register. */
static bool find_target(rt_run *run, const rt_symbols *symbols, const char *text, target *found)
{
    rt_machine *machine = run->machine;
    const char *plus = strrchr(text, '+');
    uint32_t offset = 0;
    if (plus && !rt_parse_number(plus + 1, 10, &offset))
        return false;
    const char *name = plus ? rt_format(run->heap, "%.*s", (int)(plus - text), text) : text;
    const rt_symbol *symbol = rt_symbol_named(symbols, name);
    *found = (target){text, .location = RT_NOWHERE, .cover = RT_NOWHERE};
    if (!symbol && !plus && (found->register_name = register_named(machine->type, name)))
        return true;
    rt_location start = symbol ? symbol->location : rt_parse_location(symbols, name);
    start = start == RT_NOWHERE ? register_location(machine, name) : start;
    if ((uint64_t)start + offset >=
        (rt_is_pageless(start) ? RT_PAGELESS_END : machine->location_count))
        return false;
    found->location = start + offset;
    found->address = found->location - RT_PAGELESS;
    if (rt_is_pageless(start))
        return true;
    found->address = machine->type->place_of(machine, found->location).address;
    rt_trace trace;
    machine->type->trace(machine, &trace);
    bool is_mapped_ram = trace.peek(trace.machine, found->address).is_ram;
    found->register_name = is_mapped_ram || machine->type->cpu->word_shift
                               ? NULL
                               : machine->type->register_name(found->address);
    found->is_ram = is_mapped_ram;
    if (!is_mapped_ram && machine->type->stored_at)
        found->cover = machine->type->stored_at(machine, found->address);
    return true;
}

/* Riding the run */

static void trap_words(const watcher *watch, bool are_set)
{
    rt_machine *machine = watch->machine;
    for (size_t i = 0; machine->type->trap_stores && i < watch->targets.count; i++)
        machine->type->trap_stores(machine, watch->targets.items[i].location, are_set);
}

static void find_low_bytes(const rt_machine_type *type, const target *of, bool *low_bytes)
{
    if (of->location != RT_NOWHERE)
        low_bytes[of->address & UINT8_MAX] = true;
    for (uint32_t address = 0; of->register_name && address < ADDRESSES; address++) {
        const char *name = type->register_name(address);
        low_bytes[address & UINT8_MAX] |= name && strcmp(name, of->register_name) == 0;
    }
}

static void start_pass(rt_rider *rider, rt_measurement *measured)
{
    watcher *watch = (watcher *)rider;
    const rt_machine *machine = watch->machine;
    watch->heap = measured->heap;
    for (target *of = watch->targets.items; of < watch->targets.items + watch->targets.count;
         of++) {
        *of = (target){of->text,  of->location,      of->address,
                       of->cover, of->register_name, .is_ram = of->is_ram};
        of->value = of->is_ram ? machine->type->byte_at(machine, of->location) : 0;
    }
}

static void end_field(rt_rider *rider)
{
    watcher *watch = (watcher *)rider;
    note_stores(watch, &(rt_moment){.beam.field = watch->run->field - 1});
}

static void end_run(rt_rider *rider)
{
    watcher *watch = (watcher *)rider;
    trap_words(watch, false);
    rt_clear_traps(watch->run);
}

rt_rider *rt_watch_writers(rt_run *run, const rt_symbols *symbols, const char *places,
                           rt_error *error)
{
    watcher *watch = RT_NEW(run->heap, watcher, 1);
    *watch = (watcher){{start_pass, end_field, end_run}, run, .machine = run->machine};
    bool low_bytes[UINT8_MAX + 1] = {0};
    for (const char *text; (text = rt_next_item(run->heap, &places));) {
        target *found = RT_PUSH(run->heap, watch->targets);
        if (!find_target(run, symbols, text, found)) {
            rt_set_error(error,
                         "--watch: `%s` is not a symbol, a register or an address of this "
                         "program%s",
                         text, symbols->paths.count ? "" : "; no symbol file was found beside it");
            return NULL;
        }
        find_low_bytes(run->machine->type, found, low_bytes);
    }
    trap_words(watch, true);
    rt_set_traps(run, run->heap, low_bytes, note_stores, watch);
    return &watch->rider;
}

/* The result */

static rt_watched describe(rt_measurement *measured, const target *of, rt_bookmark *bookmark,
                           rt_heap *heap)
{
    const rt_machine *machine = measured->run->machine;
    rt_watched watched = {.name = rt_printable(heap, of->text), .unlisted = of->unlisted};
    watched.has_place = of->location != RT_NOWHERE;
    /* By now it is known where a page was used. */
    uint32_t address = of->location < machine->location_count
                           ? machine->type->place_of(machine, of->location).address
                           : of->address;
    if (watched.has_place)
        watched.memory = rt_variable_where(measured, of->location, address, heap);
    for (size_t i = 0; i < of->tallies.count; i++) {
        const tally *each = &of->tallies.items[i];
        rt_writer writer = each->writer;
        writer.first = writer.is_outside ? (rt_act){.field = each->first.beam.field}
                                         : rt_act_of(measured, &each->first, bookmark, heap);
        *RT_PUSH(heap, watched.writers) = writer;
    }
    return watched;
}

void rt_list_writers(rt_measurement *measured, rt_heap *heap, rt_run_result *result)
{
    const watcher *watch = (const watcher *)measured->riders.all[RT_WRITERS_RIDER];
    rt_bookmark bookmark = {0};
    for (size_t i = 0; i < watch->targets.count; i++) {
        rt_watched watched = describe(measured, &watch->targets.items[i], &bookmark, heap);
        *RT_PUSH(heap, result->watched) = watched;
    }
}
