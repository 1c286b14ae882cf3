/* --watch: every writer of some bytes, from one replay of the whole run. */
#include "analysis/moments.h"

#include "core/lines.h"
#include "machines/watch.h"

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
    rt_heap *heap;
    const rt_machine *machine;
    RT_ARRAY(target) targets;
    bool is_written_in_wait;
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

static bool note_stores(void *context, const rt_moment *moment)
{
    watcher *watch = context;
    const rt_machine *machine = watch->machine;
    bool may_store = moment->flow == RT_FLOW_CALL;
    for (target *of = watch->targets.items; of < watch->targets.items + watch->targets.count;
         of++) {
        uint8_t now = of->is_ram ? machine->type->byte_at(machine, of->location) : of->value;
        if (now != of->value && !moment->is_interrupt) {
            of->value = now;
            count(watch, of, moment, now, true);
        }
        for (const rt_touch *touch = moment->touches; touch < moment->touches + moment->touch_count;
             touch++) {
            may_store |= touch->is_write;
            if (!touch->is_write || !hits(watch, of, touch))
                continue;
            of->value = touch->value;
            watch->is_written_in_wait |= rt_watch_level(machine->watch)->waiting;
            count(watch, of, moment, value_of(watch, moment, touch), false);
        }
    }
    return may_store;
}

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
static bool find_target(const rt_measurement *measured, const char *text, target *found)
{
    rt_machine *machine = measured->run->machine;
    const char *plus = strrchr(text, '+');
    uint32_t offset = 0;
    if (plus && !rt_parse_number(plus + 1, 10, &offset))
        return false;
    const char *name = plus ? rt_format(measured->heap, "%.*s", (int)(plus - text), text) : text;
    const rt_symbol *symbol = rt_symbol_named(measured->program->symbols, name);
    *found = (target){text, .location = RT_NOWHERE, .cover = RT_NOWHERE};
    if (!symbol && !plus && (found->register_name = register_named(machine->type, name)))
        return true;
    rt_location start =
        symbol ? symbol->location : rt_parse_location(measured->program->symbols, name);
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
    found->value = machine->type->byte_at(machine, found->location);
    found->is_ram = is_mapped_ram;
    if (!is_mapped_ram && machine->type->stored_at)
        found->cover = machine->type->stored_at(machine, found->address);
    return true;
}

static rt_watched describe(rt_measurement *measured, const target *of, rt_heap *heap)
{
    rt_watched watched = {.name = rt_printable(heap, of->text), .unlisted = of->unlisted};
    watched.has_place = of->location != RT_NOWHERE;
    if (watched.has_place)
        watched.memory = rt_variable_where(measured, of->location, of->address, heap);
    for (size_t i = 0; i < of->tallies.count; i++) {
        const tally *each = &of->tallies.items[i];
        rt_writer writer = each->writer;
        writer.first = writer.is_outside ? (rt_act){.field = each->first.beam.field}
                                         : rt_act_of(measured, &each->first, heap);
        *RT_PUSH(heap, watched.writers) = writer;
    }
    return watched;
}

static void set_traps(const watcher *watch, rt_machine *machine, bool are_set)
{
    for (size_t i = 0; i < watch->targets.count; i++)
        machine->type->trap_stores(machine, watch->targets.items[i].location, are_set);
}

/* Waits are skipped, unless it turns out that one stores to a target. */
static void replay_stores(watcher *watch, rt_run *run, uint32_t fields)
{
    if (!watch->targets.items)
        return;
    size_t size = watch->targets.count * sizeof(target);
    const target *unwritten = memcpy(rt_alloc(watch->heap, size, 1), watch->targets.items, size);
    rt_replay_moments(run, 0, fields, true, note_stores, watch);
    if (!watch->is_written_in_wait)
        return;
    memcpy(watch->targets.items, unwritten, size);
    rt_replay_moments(run, 0, fields, false, note_stores, watch);
}

static void replay(watcher *watch, rt_run *run, uint32_t fields)
{
    if (!run->machine->type->trap_stores) {
        replay_stores(watch, run, fields);
        return;
    }
    set_traps(watch, run->machine, true);
    rt_replay_traps(run, 0, fields, note_stores, watch);
    set_traps(watch, run->machine, false);
}

bool rt_list_writers(rt_measurement *measured, const char *places, rt_heap *heap,
                     rt_run_result *result, rt_error *error)
{
    watcher watch = {measured->heap, .machine = measured->run->machine};
    rt_seek(measured->run, 0);
    for (const char *text; (text = rt_next_item(measured->heap, &places));)
        if (!find_target(measured, text, RT_PUSH(watch.heap, watch.targets)))
            return RT_FAIL(error,
                           "--watch: `%s` is not a symbol, a register or an address of this "
                           "program%s",
                           text,
                           measured->program->symbols->paths.count
                               ? ""
                               : "; no symbol file was found beside it");
    replay(&watch, measured->run, result->fields);
    for (size_t i = 0; i < watch.targets.count; i++) {
        rt_watched watched = describe(measured, &watch.targets.items[i], heap);
        *RT_PUSH(heap, result->watched) = watched;
    }
    return true;
}
