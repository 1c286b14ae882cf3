/* Reading zone markers, following them, and listing the zones. */
#include "analysis/zones.h"

#include <string.h>

enum { CODE_BYTES = 8, LONGEST_NAME = 120 };
/* In the program's map of markers, beside the numbers of zones. Function 0 is the program's start.
 */
enum { NO_MARKER = 0, END_MARKER = INT32_MAX };

static const char signature[] = "RtZone:";

/* Markers */

/* Some compilers spell every string in PETSCII. The signature shows whether this one did. */
static char from_petscii(uint8_t code)
{
    static const char moved[] = "\xBF\\\xA4_\xAD`\xB3{\xDD|\xAB}\xB1~";
    for (const char *pair = moved; *pair; pair += 2)
        if ((uint8_t)pair[0] == code)
            return pair[1];
    if (code >= 'A' && code <= 'Z')
        return (char)(code - 'A' + 'a');
    return (char)(code >= 0x80 + 'A' && code <= 0x80 + 'Z' ? code - 0x80 : code);
}

/* False if the signature is not there. */
static bool read_name(const rt_machine *machine, rt_location marker, char name[LONGEST_NAME + 1])
{
    const size_t start = sizeof signature - 1;
    bool is_petscii = false;
    for (size_t i = 0; i < start + LONGEST_NAME; i++) {
        uint64_t location = (uint64_t)marker + CODE_BYTES + i;
        if (location >= machine->location_count)
            return false;
        uint8_t code = machine->type->byte_at(machine, (rt_location)location);
        is_petscii |= !i && code != (uint8_t)signature[0];
        char character = is_petscii ? from_petscii(code) : (char)code;
        if (i < start && character != signature[i])
            return false;
        if (i >= start)
            name[i - start] = character;
        if (!character)
            break;
    }
    return true;
}

/* Markers of one name make one zone. Its place is that of the function that it was first seen in.
 */
static uint32_t zone_named(rt_program *program, const char *name, rt_location marker, uint32_t host)
{
    const char *title = rt_format(program->heap, "[%s]", name);
    for (uint32_t i = 0; i < program->functions.count; i++)
        if (program->functions.items[i].is_zone &&
            strcmp(program->functions.items[i].name, title) == 0)
            return i;
    rt_function zone = {.entry = program->functions.items[host].entry,
                        .name = title,
                        .source = -1,
                        .is_zone = true,
                        .marker = marker};
    *RT_PUSH(program->heap, program->functions) = zone;
    return (uint32_t)program->functions.count - 1;
}

/* All markers' own instructions count as one function. */
static void name_marker(rt_program *program, rt_location marker)
{
    if (!program->marker_function) {
        program->marker_function = (uint32_t)program->functions.count;
        *RT_PUSH(program->heap, program->functions) =
            (rt_function){.entry = marker, .name = "(zone marker)", .source = -1};
    }
    rt_map_put(program->heap, &program->function_at, marker, program->marker_function);
}

static uint32_t zone_at(rt_program *program, rt_location marker, uint32_t host)
{
    uint32_t zone = rt_map_get(&program->markers, marker);
    if (zone != RT_NONE)
        return zone;
    char name[LONGEST_NAME + 1] = "";
    zone = NO_MARKER;
    if (read_name(program->machine, marker, name)) {
        zone = *name ? zone_named(program, name, marker, host) : END_MARKER;
        name_marker(program, marker);
    }
    rt_map_put(program->heap, &program->markers, marker, zone);
    return zone;
}

bool rt_pass_zone_marker(rt_tracker *tracker, rt_location marker)
{
    rt_paths *paths = &tracker->paths;
    rt_entry *host = rt_host_entry(tracker);
    uint32_t zone = zone_at(tracker->program, marker, paths->list.items[host->path].function);
    if (zone == NO_MARKER)
        return false;
    tracker->top = host;
    if (zone == END_MARKER || host + 1 >= &tracker->stack[RT_MAX_DEPTH])
        return true;
    uint32_t path = rt_child_path(paths, host->path, RT_PATH_CALL, zone);
    if (path == host->path)
        return true;
    paths->list.items[path].is_zone = true;
    paths->list.items[path].calls++;
    rt_push_entry(tracker, RT_JUMPED, path, host->stack)->return_address = host->return_address;
    return true;
}

/* Results */

static int compare_zones(const void *left, const void *right)
{
    return RT_ORDER(((const rt_zone *)left)->number, ((const rt_zone *)right)->number);
}

void rt_summarise_zones(rt_heap *heap, rt_run_result *result)
{
    for (uint32_t i = 0; i < result->functions.count; i++) {
        const rt_function_result *function = &result->functions.items[i];
        if (function->is_zone)
            *RT_PUSH(heap, result->zones) =
                (rt_zone){.name = rt_format(heap, "%.*s", (int)strlen(function->name) - 2,
                                            function->name + 1),
                          .function = i,
                          .number = function->number};
    }
    RT_SORT(result->zones, compare_zones);
}

void rt_add_zone_rows(const rt_measurement *measured, rt_heap *heap, rt_run_result *result)
{
    const rt_ledger *ledger = &rt_measured_frames(measured)->ledger;
    uint32_t **rows = RT_NEW(measured->heap, uint32_t *, measured->program->functions.count);
    for (size_t i = 0; i < result->zones.count; i++) {
        rt_zone *zone = &result->zones.items[i];
        rows[zone->number] = zone->rows = RT_NEW(heap, uint32_t, result->measured);
    }
    for (size_t i = 0; i < ledger->zone_costs.count; i++) {
        const rt_zone_cost *cost = &ledger->zone_costs.items[i];
        if (cost->frame < result->measured)
            rows[cost->function][cost->frame] += cost->cycles;
    }
}
