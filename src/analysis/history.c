/* Tapes of fields, and the search for the last store to a byte. */
#include "analysis/history.h"

#include <string.h>

enum {
    NEAR_FIELDS = 2,     /* before a read, that are searched on their tapes */
    STEPPED_FIELDS = 16, /* that are searched store by store; further back, only changes show */
    MOST_FIELDS = 160,
    MOST_SEARCHES = 32,
};

static void note_sight(void *context, const rt_moment *moment)
{
    rt_history *history = context;
    uint32_t index = (uint32_t)history->sights.count;
    rt_sight *sight = RT_PUSH(history->heap, history->sights);
    *sight = (rt_sight){.cycle = moment->cycle, .field = moment->beam.field};
    memcpy(sight->bytes, moment->bytes, sizeof sight->bytes);
    rt_map_put(history->heap, &history->sight_of, rt_pair(moment->bytes[0], moment->location),
               index);
    if (rt_map_get(&history->first_at, moment->location) == RT_NONE)
        rt_map_put(history->heap, &history->first_at, moment->location, index);
}

void rt_start_history(rt_history *history, rt_measurement *measured, uint32_t fields)
{
    const rt_machine *machine = measured->run->machine;
    *history = (rt_history){.heap = rt_heap_child(measured->heap),
                            .measured = measured,
                            .fields = fields,
                            .failed_at = machine->failed_at,
                            .has_failed_instruction = machine->has_failed_instruction,
                            .fields_left = MOST_FIELDS,
                            .searches_left = MOST_SEARCHES};
    rt_seek(measured->run, 0);
    history->first_memory = RT_NEW(history->heap, uint8_t, machine->location_count + RT_CODE_BYTES);
    for (rt_location at = 0; at < machine->location_count; at++)
        history->first_memory[at] = machine->type->byte_at(machine, at);
    rt_replay_first_sights(measured->run, fields, note_sight, history);
}

const rt_sight *rt_first_sight(const rt_history *history, const rt_moment *moment)
{
    uint32_t index = rt_map_get(&history->sight_of, rt_pair(moment->bytes[0], moment->location));
    return moment->is_interrupt || index == RT_NONE ? NULL : &history->sights.items[index];
}

bool rt_is_modified(const rt_history *history, const rt_moment *moment, unsigned index)
{
    if (!moment->is_in_ram)
        return false;
    uint32_t first = rt_map_get(&history->first_at, moment->location);
    if (!index)
        return first != RT_NONE && history->sights.items[first].bytes[0] != moment->bytes[0];
    const uint8_t *loaded = &history->first_memory[moment->location];
    const rt_sight *sight = rt_first_sight(history, moment);
    return (loaded[0] == moment->bytes[0] && loaded[index] != moment->bytes[index]) ||
           (sight && sight->bytes[index] != moment->bytes[index]);
}

/* Tapes */

/* NULL if no more may be recorded. */
static rt_tape *tape_of(rt_history *history, uint32_t field)
{
    rt_kept_tape *oldest = history->tapes;
    for (rt_kept_tape *kept = history->tapes; kept < history->tapes + RT_TAPES; kept++) {
        if (kept->used && kept->field == field) {
            kept->used = ++history->uses;
            return kept->tape;
        }
        oldest = kept->used < oldest->used ? kept : oldest;
    }
    if (!history->fields_left)
        return NULL;
    history->fields_left--;
    rt_heap_free(oldest->heap);
    *oldest = (rt_kept_tape){field, ++history->uses, .heap = rt_heap_child(history->heap)};
    return oldest->tape = rt_record_tape(history->measured->run, field, oldest->heap);
}

bool rt_go_back(rt_history *history, rt_cursor *cursor)
{
    rt_tape *tape = cursor->index ? tape_of(history, cursor->field) : NULL;
    uint32_t index = cursor->index;
    uint32_t field = cursor->field;
    for (; !index && field; index = rt_tape_length(tape)) {
        tape = tape_of(history, --field);
        if (!tape)
            break;
    }
    if (!tape || !index)
        return false;
    *cursor = (rt_cursor){field, index - 1, *rt_read_tape(tape, index - 1)};
    return true;
}

/* Stores */

uint32_t rt_store_to(const rt_moment *moment, rt_location location)
{
    for (unsigned i = moment->touch_count; i--;)
        if (moment->touches[i].is_write && moment->touches[i].location == location)
            return i;
    return RT_NONE;
}

/* Moves the cursor to the last store before it in its field. */
static bool find_on_tape(rt_tape *tape, rt_cursor *cursor, rt_location location)
{
    for (uint32_t i = RT_MIN(cursor->index, rt_tape_length(tape)); i--;) {
        if (rt_store_to(rt_read_tape(tape, i), location) != RT_NONE) {
            *cursor = (rt_cursor){cursor->field, i, *rt_read_tape(tape, i)};
            return true;
        }
    }
    return false;
}

typedef struct lookout {
    rt_location location;
    uint32_t field; /* of the last store, or RT_NONE */
} lookout;

static void note_store(void *context, const rt_moment *moment)
{
    lookout *on = context;
    if (rt_store_to(moment, on->location) != RT_NONE)
        on->field = moment->beam.field;
}

/* A machine that traps stores is searched all the way back, a snapshot at a time. */
static uint32_t last_trapped_store(rt_run *run, rt_location location, uint32_t end)
{
    rt_machine *machine = run->machine;
    lookout on = {location, RT_NONE};
    machine->type->trap_stores(machine, location, true);
    for (uint32_t start = 0; end && on.field == RT_NONE; end = start) {
        start = end - 1;
        rt_snapshot_before(run, &start);
        rt_replay_traps(run, start, end, note_store, &on);
    }
    machine->type->trap_stores(machine, location, false);
    return on.field;
}

/* The last field before `end` that left the byte other than it found it, or RT_NONE. */
static uint32_t last_change(rt_run *run, rt_location location, uint32_t end)
{
    const rt_machine *machine = run->machine;
    uint32_t changed = RT_NONE;
    while (end && changed == RT_NONE) {
        uint32_t start = end - 1;
        rt_snapshot_before(run, &start);
        rt_seek(run, start);
        while (run->field < end) {
            uint8_t old = machine->type->byte_at(machine, location);
            rt_run_field(run);
            changed = machine->type->byte_at(machine, location) != old ? run->field - 1 : changed;
        }
        end = start;
    }
    return changed;
}

/* Moves the cursor to the end of the field that has the store, if there is one. */
static rt_origin find_far(rt_history *history, rt_cursor *cursor, rt_location location,
                          uint8_t value)
{
    rt_run *run = history->measured->run;
    uint32_t end = cursor->field;
    if (end && !history->searches_left)
        return RT_ORIGIN_UNKNOWN;
    history->searches_left -= end != 0;
    uint32_t stepped = end - RT_MIN(end, STEPPED_FIELDS);
    lookout on = {location, RT_NONE};
    bool can_trap = run->machine->type->trap_stores;
    if (can_trap)
        on.field = last_trapped_store(run, location, end);
    else
        rt_replay_moments(run, stepped, end, note_store, &on);
    uint32_t changed = last_change(run, location, on.field == RT_NONE && !can_trap ? end : 0);
    *cursor = (rt_cursor){.field = RT_MIN(on.field, changed), .index = RT_NONE};
    if (cursor->field != RT_NONE)
        return on.field != RT_NONE ? RT_ORIGIN_WRITTEN : RT_ORIGIN_CHANGED;
    return history->first_memory[location] == value ? RT_ORIGIN_UNCHANGED : RT_ORIGIN_OUTSIDE;
}

rt_origin rt_find_writer(rt_history *history, rt_cursor *cursor, rt_location location,
                         uint8_t value)
{
    rt_cursor at = *cursor;
    rt_origin origin = RT_ORIGIN_WRITTEN;
    /* Trapping a store is quicker than taping the fields that it may be in. */
    bool can_trap = history->measured->run->machine->type->trap_stores;
    for (unsigned tries = 0;; tries++) {
        rt_tape *tape = tape_of(history, at.field);
        if (!tape)
            return RT_ORIGIN_UNKNOWN;
        if (find_on_tape(tape, &at, location))
            break;
        if (tries > NEAR_FIELDS)
            return RT_ORIGIN_OUTSIDE;
        if (tries < NEAR_FIELDS && at.field && !(can_trap && history->searches_left)) {
            at = (rt_cursor){.field = at.field - 1, .index = RT_NONE};
            continue;
        }
        origin = find_far(history, &at, location, value);
        if (origin != RT_ORIGIN_WRITTEN && origin != RT_ORIGIN_CHANGED)
            return origin;
        tries = NEAR_FIELDS;
    }
    /* If that store is not what was read, something else has been there since. */
    if (at.moment.touches[rt_store_to(&at.moment, location)].value != value)
        return RT_ORIGIN_OUTSIDE;
    *cursor = at;
    return origin;
}
