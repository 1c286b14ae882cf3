/* Runs, their snapshots, and replay. */
#include "run/run.h"

#include <string.h>

enum { SHORTEST_INTERVAL = 128, WAYPOINT_FIELDS = 16, MOST_SNAPSHOT_BYTES = 44 << 20 };

/* 0 if the machine does not take the file. What is in it counts for more than its name. */
static unsigned claim_to(const rt_machine_type *type, const rt_file *file)
{
    if (!type->recognises(file))
        return 0;
    /* A CD's volume is surer than a size, which is all that a floppy's image has. */
    if (type->recognises_disc && type->recognises_disc(file))
        return UINT16_MAX;
    return 1 + 2U * type->recognises(&(rt_file){"", file->bytes, file->size}) +
           type->recognises(&(rt_file){file->path, file->bytes + file->size, 0});
}

const rt_machine_type *rt_choose_machine(const rt_file *file, const char *name, rt_error *error)
{
    char known[128] = "";
    size_t length = 0;
    const rt_machine_type *chosen = NULL;
    unsigned strongest = 0;
    for (const rt_machine_type *const *type = rt_machine_types; *type; type++) {
        unsigned claim = name ? rt_same_word(name, (*type)->name) : claim_to(*type, file);
        chosen = claim > strongest ? *type : chosen;
        strongest = RT_MAX(strongest, claim);
        length += (size_t)snprintf(known + length, sizeof known - length, "%s%s",
                                   length ? ", " : "", (*type)->name);
    }
    if (chosen)
        return chosen;
    if (name)
        rt_set_error(error, "--machine: there is no `%s`; the machines are: %s", name, known);
    else
        rt_set_error(error, "%s: not a program for any of the machines (%s)", file->path, known);
    return NULL;
}

rt_run *rt_start_run(rt_heap *heap, const rt_machine_type *type, const rt_media *media,
                     const rt_model *model, rt_error *error)
{
    if (media->save.bytes && type->why_no_saves) {
        rt_set_error(error, "%s: the %s has no save files, for %s", media->save.path, type->title,
                     type->why_no_saves);
        return NULL;
    }
    rt_machine *machine = type->create(heap, media, model, error);
    if (!machine)
        return NULL;
    rt_run *run = RT_NEW(heap, rt_run, 1);
    run->heap = heap;
    run->machine = machine;
    run->first_cycle = type->now(machine);
    run->interval = SHORTEST_INTERVAL;
    run->input.heap = heap;
    run->observer.marks = RT_NEW(heap, uint8_t, machine->location_count);
    run->observer.opcodes = RT_NEW(heap, uint8_t, machine->location_count);
    run->observer.heap = heap;
    machine->observer = &run->observer;
    machine->shortcuts = true;
    return run;
}

uint8_t *rt_new_picture(const rt_model *model, rt_heap *heap)
{
    return RT_NEW(heap, uint8_t, (size_t)model->picture_width * model->picture_height * 3);
}

void rt_take_no_shortcuts(rt_run *run)
{
    run->machine->shortcuts = false;
    run->machine->picture = rt_new_picture(run->machine->model, run->heap);
}

/* Most of a large memory is never used, and a fresh block costs nothing where it is left alone. */
static void *sparse_copy(rt_heap *heap, const uint8_t *bytes, size_t size)
{
    enum { CHUNK_BYTES = 1024 };
    uint8_t *copy = RT_NEW(heap, uint8_t, size);
    for (size_t at = 0; at < size; at += CHUNK_BYTES) {
        size_t length = RT_MIN(size - at, (size_t)CHUNK_BYTES);
        if (bytes[at] || memcmp(&bytes[at], &bytes[at + 1], length - 1) != 0)
            memcpy(&copy[at], &bytes[at], length);
    }
    return copy;
}

rt_snapshot *rt_take_snapshot(rt_run *run)
{
    size_t kept = RT_MIN(RT_MAX_SNAPSHOTS, MOST_SNAPSHOT_BYTES / run->machine->state_size) / 2;
    if (run->field == run->interval * kept * 2) {
        for (size_t i = 1; i < kept; i++) {
            rt_snapshot spare = run->snapshots[i];
            run->snapshots[i] = run->snapshots[2 * i];
            run->snapshots[2 * i] = spare;
        }
        run->snapshot_count /= 2;
        run->interval *= 2;
    }
    if (run->field % run->interval)
        return NULL;
    rt_snapshot *snapshot = &run->snapshots[run->field / run->interval];
    if (snapshot < &run->snapshots[run->snapshot_count])
        return snapshot;
    if (snapshot->state)
        memcpy(snapshot->state, run->machine->state, run->machine->state_size);
    else
        snapshot->state = sparse_copy(run->heap, run->machine->state, run->machine->state_size);
    run->snapshot_count++;
    return snapshot;
}

const rt_snapshot *rt_snapshot_before(const rt_run *run, uint32_t *field)
{
    uint32_t index = RT_MIN(*field / run->interval, run->snapshot_count - 1);
    *field = index * run->interval;
    return &run->snapshots[index];
}

bool rt_run_field(rt_run *run)
{
    rt_machine *machine = run->machine;
    rt_take_snapshot(run);
    rt_apply_input(&run->input, machine, run->field++);
    run->stopped = machine->type->run_field(machine);
    return !run->stopped;
}

static void leave_waypoint(rt_run *run)
{
    if (!run->waypoint)
        run->waypoint = rt_resize(run->heap, NULL, run->machine->state_size, 1);
    memcpy(run->waypoint, run->machine->state, run->machine->state_size);
    run->waypoint_field = run->field;
}

void rt_restore_state(rt_run *run, const void *state, uint32_t field)
{
    rt_machine *machine = run->machine;
    memcpy(machine->state, state, machine->state_size);
    rt_machine_restored(machine);
    run->field = field;
    run->stopped = NULL;
}

void rt_seek(rt_run *run, uint32_t field)
{
    uint32_t start = field;
    const void *state = rt_snapshot_before(run, &start)->state;
    if (run->waypoint_field > start && run->waypoint_field <= field) {
        start = run->waypoint_field;
        state = run->waypoint;
    }
    run->observer.faults = NULL;
    run->observer.messages = NULL;
    run->observer.on_events = NULL;
    run->observer.on_first_sight = NULL;
    if (run->field > field || run->field < start)
        rt_restore_state(run, state, start);
    while (run->field < field) {
        rt_run_field(run);
        if (run->field == field - field % WAYPOINT_FIELDS && !run->stopped)
            leave_waypoint(run);
    }
}

uint8_t *rt_replay_picture(rt_run *run, uint32_t field, rt_heap *heap)
{
    rt_machine *machine = run->machine;
    uint8_t *picture = rt_new_picture(machine->model, heap);
    /* A program that stops leaves part of the field before on the screen. */
    rt_seek(run, field ? field - 1 : 0);
    uint8_t *old = machine->picture;
    machine->picture = picture;
    while (run->field <= field)
        rt_run_field(run);
    machine->picture = old;
    return picture;
}
