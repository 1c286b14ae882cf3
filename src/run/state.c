/* State files. */
#include "run/state.h"

#include <string.h>
#include <zlib.h>

enum { NAME_BYTES = 64 };

static const char signature[] = "Rastertime state";

/* The events and the machine's state follow it. The first two members never change. */
typedef struct header {
    char signature[sizeof signature - 1];
    char build[NAME_BYTES];
    uint32_t checksum; /* of all that follows */
    uint32_t program_checksum, firmware_checksum;
    uint32_t field, depth;
    char model[NAME_BYTES], program[NAME_BYTES], firmware[NAME_BYTES];
} header;

/* The build system makes RT_CORES_HASH from the sources that decide what a state means. */
static const char build[] = RT_VERSION " (" RT_CORES_HASH ")";

uint32_t rt_checksum(const void *bytes, size_t size)
{
    return (uint32_t)crc32_z(0, bytes, size);
}

static uint32_t checksum_of(const rt_file *state)
{
    size_t start = offsetof(header, program_checksum);
    return rt_checksum(state->bytes + start, state->size - start);
}

static header header_for(const rt_media *media)
{
    header head = {.program_checksum = rt_checksum(media->program.bytes, media->program.size) +
                                       media->load_address};
    for (size_t i = 0; i < media->companions.count; i++) {
        const rt_file *file = &media->companions.items[i];
        head.program_checksum =
            rt_hash(rt_pair(head.program_checksum, rt_checksum(file->bytes, file->size)));
    }
    for (unsigned i = 0; i < RT_MAX_FIRMWARE_PARTS; i++) {
        const rt_file *part = &media->firmware.parts[i];
        head.firmware_checksum =
            rt_hash(rt_pair(head.firmware_checksum, rt_checksum(part->bytes, part->size)));
    }
    memcpy(head.signature, signature, sizeof head.signature);
    snprintf(head.build, NAME_BYTES, "%s", build);
    snprintf(head.program, NAME_BYTES, "%s", rt_base_name(media->program.path));
    snprintf(head.firmware, NAME_BYTES, "%s", media->firmware.title);
    return head;
}

rt_file rt_make_state(const rt_run *run, const rt_media *media, const rt_event *stack, size_t depth,
                      rt_heap *heap)
{
    rt_machine *machine = run->machine;
    if (machine->type->settle)
        machine->type->settle(machine);
    header head = header_for(media);
    head.field = run->first_field + run->field;
    head.depth = (uint32_t)depth;
    snprintf(head.model, NAME_BYTES, "%s", machine->model->name);
    size_t state_start = sizeof head + depth * sizeof *stack;
    rt_file state = {.size = state_start + machine->state_size};
    state.bytes = rt_alloc(heap, state.size, 1);
    memcpy(state.bytes, &head, sizeof head);
    memcpy(state.bytes + sizeof head, stack, depth * sizeof *stack);
    memcpy(state.bytes + state_start, machine->state, machine->state_size);
    head.checksum = checksum_of(&state);
    memcpy(state.bytes, &head, sizeof head);
    return state;
}

static bool check_header(const rt_file *state, const rt_media *media, header *head, rt_error *error)
{
    static const char cure[] = "save it again, from a script that plays to that point";
    header wanted = header_for(media);
    if (state->size < sizeof *head || memcmp(state->bytes, signature, sizeof head->signature) != 0)
        return RT_FAIL(error, "%s: not a state that Rastertime saved", state->path);
    memcpy(head, state->bytes, sizeof *head);
    if (memcmp(head->build, wanted.build, NAME_BYTES) != 0)
        return RT_FAIL(error, "%s: saved by another build of Rastertime, %.*s, and this is %s; %s",
                       state->path, NAME_BYTES, head->build, build, cure);
    if (head->checksum != checksum_of(state))
        return RT_FAIL(error, "%s: damaged or cut short; %s", state->path, cure);
    if (head->program_checksum != wanted.program_checksum)
        return RT_FAIL(error, "%s: saved from another build of the game, `%.*s`, not from %s; %s",
                       state->path, NAME_BYTES, head->program, media->program.path, cure);
    return head->firmware_checksum == wanted.firmware_checksum ||
           RT_FAIL(error, "%s: saved with other firmware, `%.*s`, and this run has `%s`",
                   state->path, NAME_BYTES, head->firmware, wanted.firmware);
}

const rt_model *rt_model_of_state(const rt_file *state, const rt_machine_type *type,
                                  const rt_media *media, rt_error *error)
{
    header head;
    if (!check_header(state, media, &head, error))
        return NULL;
    for (unsigned i = 0; i < type->model_count; i++)
        if (strncmp(head.model, type->models[i].name, NAME_BYTES) == 0)
            return &type->models[i];
    rt_set_error(error, "%s: not a state of the %s", state->path, type->title);
    return NULL;
}

bool rt_load_state(rt_run *run, const rt_file *state, rt_error *error)
{
    rt_machine *machine = run->machine;
    header head;
    memcpy(&head, state->bytes, sizeof head);
    size_t stack_bytes = (size_t)head.depth * sizeof(rt_event);
    if (strncmp(head.model, machine->model->name, NAME_BYTES) != 0)
        return RT_FAIL(error, "%s: saved on the model `%.*s`, so it cannot run on `%s`",
                       state->path, NAME_BYTES, head.model, machine->model->name);
    if (!head.depth || state->size != sizeof head + stack_bytes + machine->state_size)
        return RT_FAIL(error, "%s: saved by a build of Rastertime for another kind of computer",
                       state->path);
    RT_RESERVE(run->heap, run->first_stack, head.depth);
    run->first_stack.count = head.depth;
    memcpy(run->first_stack.items, state->bytes + sizeof head, stack_bytes);
    memcpy(machine->state, state->bytes + sizeof head + stack_bytes, machine->state_size);
    rt_machine_restored(machine);
    run->first_field = head.field;
    run->first_cycle = machine->type->now(machine);
    return true;
}
