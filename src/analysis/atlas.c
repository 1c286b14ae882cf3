/* Choosing the frames that matter, and mapping each. */
#include "analysis/atlas.h"

#include "core/lines.h"

#include <string.h>

/* Where a map's beam is unsteady, it is made to agree with the anchor. */
typedef struct errand {
    rt_cycle start;
    uint32_t map;
    const rt_beam *anchor; /* or NULL */
} errand;

typedef struct mapper {
    rt_census census;
    const rt_run_result *result;
    const rt_frame *frames;
    rt_map chosen; /* to their maps */
    RT_ARRAY(errand) errands;
    rt_bookmark bookmark;
    rt_beam_map *map; /* that is being made */
} mapper;

static uint32_t position_of(const rt_model *model, rt_beam beam)
{
    return beam.line * model->cycles_per_line + beam.cycle;
}

/* Making a map */

static void record_step(void *context, rt_location location, rt_cycle start, uint32_t cycles)
{
    mapper *in = context;
    const int64_t cells[] = {(uint32_t)(start - in->map->detail.frame.start), cycles,
                             in->census.latest[location] - 1};
    rt_pack_row(in->census.heap, &in->map->steps, cells, RT_COUNT(cells));
}

static void record_theft(void *context, rt_cycle start, uint32_t cycles)
{
    mapper *in = context;
    *RT_PUSH(in->census.heap, in->map->thefts) =
        (rt_mapped_theft){(uint32_t)(start - in->map->detail.frame.start), cycles};
}

static bool is_on_course(const rt_model *model, const rt_beam_map *map, rt_beam beam)
{
    uint32_t cycle = beam.clock - (uint32_t)map->detail.frame.start;
    uint32_t field = model->cycles_per_field;
    /* A video clock of its own makes lines and fields that are not whole numbers of cycles. */
    uint32_t slack = model->video_modes ? model->cycles_per_line / 4 : 0;
    uint32_t behind = field - position_of(model, beam) % field;
    return (map->detail.beam + cycle + behind + slack) % field <= 2 * slack;
}

static void record_field(void *context)
{
    mapper *in = context;
    rt_beam_map *map = in->map;
    const rt_machine *machine = in->census.measured->run->machine;
    const rt_model *model = in->result->model;
    uint32_t end = (uint32_t)(machine->type->now(machine) - map->detail.frame.start);
    if (end <= map->detail.frame.cycles && model->raster.picture_lines)
        map->is_unsteady |= !is_on_course(model, map, machine->type->beam(machine));
    if (map->pictures.count == RT_MAX_MAP_PICTURES)
        return;
    rt_packed pixels = rt_pack_picture(in->census.heap, machine->picture,
                                       (size_t)model->picture_width * model->picture_height * 3);
    *RT_PUSH(in->census.heap, map->pictures) = (rt_mapped_picture){end, pixels};
}

static void replay_steps(mapper *in, rt_beam_map *map)
{
    rt_measurement *measured = in->census.measured;
    rt_run *run = measured->run;
    rt_machine *machine = run->machine;
    rt_stretch stretch = rt_stretch_of(&map->detail.frame);
    uint8_t *old = machine->picture;
    stretch.bookmark = &in->bookmark;
    rt_seek_stretch(run, stretch);
    rt_heap *scratch = rt_heap_child(measured->heap);
    machine->picture = rt_new_picture(machine->model, scratch);
    machine->video = &map->video;
    map->video.heap = in->census.heap;
    in->map = map;
    rt_replay_steps(measured, stretch,
                    &(rt_step_filter){0, machine->location_count, true, rt_enrol_instruction,
                                      record_step, in, record_field, record_theft});
    machine->picture = old;
    machine->video = NULL;
    rt_machine_restored(machine);
    rt_heap_free(scratch);
}

static void replay_overlay(mapper *in, rt_beam_map *map, const rt_model *model)
{
    rt_run *run = in->census.measured->run;
    rt_machine *machine = run->machine;
    const rt_frame *frame = &map->detail.frame;
    const rt_model *own = machine->model;
    uint8_t *old = machine->picture;
    rt_stretch stretch = rt_stretch_of(frame);
    stretch.bookmark = &in->bookmark;
    rt_seek_stretch(run, stretch);
    rt_overlay *overlay = RT_PUSH(in->census.heap, map->overlays);
    *overlay = (rt_overlay){model, {.heap = in->census.heap}};
    machine->model = model;
    machine->picture = NULL;
    machine->video = &overlay->video;
    rt_machine_restored(machine);
    uint32_t end =
        frame->field + frame->fields + (map->detail.number != RT_NONE && in->result->found);
    while (run->field < RT_MIN(end, in->result->fields) && rt_run_field(run))
        continue;
    machine->model = own;
    machine->picture = old;
    machine->video = NULL;
    rt_seek(run, 0);
}

static void make_map(mapper *in, rt_beam_map *map, const rt_beam *anchor)
{
    const rt_model *model = in->result->model;
    rt_frame_detail chosen = map->detail;
    map->detail = rt_detail_stretch(in->census.measured, in->result, &chosen.frame, &in->bookmark,
                                    true, in->census.heap);
    map->detail.number = chosen.number;
    if (anchor && model->raster.picture_lines && !is_on_course(model, map, *anchor)) {
        uint32_t since = (anchor->clock - (uint32_t)chosen.frame.start) % model->cycles_per_field;
        map->detail.beam = (position_of(model, *anchor) + model->cycles_per_field - since) %
                           model->cycles_per_field;
        map->is_unsteady = true;
    }
    replay_steps(in, map);
    const rt_machine_type *type = in->result->type;
    for (unsigned i = 0; !rt_has_raster(model) && i < type->model_count; i++)
        if (strcmp(type->models[i].name, model->name) != 0)
            replay_overlay(in, map, &type->models[i]);
}

static int compare_errands(const void *left, const void *right)
{
    const errand *a = left;
    const errand *b = right;
    return a->start != b->start ? RT_ORDER(a->start, b->start) : RT_ORDER(a->map, b->map);
}

/* Choosing */

/* Of a frame or, if its number is RT_NONE, of a field outside them. */
static uint64_t key_of(uint32_t field, uint32_t number)
{
    return rt_pair(number == RT_NONE ? field : 0, number);
}

/* Returns the index of its map, which is yet to be made. */
static uint32_t add_map(mapper *in, const rt_frame *frame, uint32_t number, const rt_beam *anchor)
{
    rt_atlas *atlas = in->census.atlas;
    rt_heap *scratch = in->census.measured->heap;
    uint64_t key = key_of(frame->field, number);
    uint32_t index = rt_map_get(&in->chosen, key);
    if (index != RT_NONE)
        return index;
    index = (uint32_t)atlas->maps.count;
    *RT_PUSH(in->census.heap, atlas->maps) = (rt_beam_map){.detail = {number, .frame = *frame}};
    *RT_PUSH(scratch, in->errands) = (errand){frame->start, index, anchor};
    rt_map_put(scratch, &in->chosen, key, index);
    return index;
}

static uint32_t add_frame(mapper *in, uint32_t number)
{
    return number < in->result->measured ? add_map(in, &in->frames[number], number, NULL) : RT_NONE;
}

/* Of the frames with the median cost, the one nearest the worst. */
static uint32_t typical_frame(const mapper *in)
{
    const rt_run_result *result = in->result;
    uint32_t worst = result->worst.count ? result->worst.items->frame : 0;
    for (uint32_t distance = 0; distance < result->measured; distance++) {
        const uint32_t numbers[] = {worst - distance, worst + distance};
        for (size_t i = 0; i < RT_COUNT(numbers); i++)
            if (numbers[i] < result->measured && !in->frames[numbers[i]].unfinished &&
                rt_load_of(result->model, &in->frames[numbers[i]]) == result->load.median)
                return numbers[i];
    }
    return RT_NONE;
}

static bool holds(const rt_frame *frame, rt_beam moment)
{
    return moment.clock - (uint32_t)frame->start < frame->cycles;
}

/* RT_NONE if the moment is in a pause. */
static uint32_t frame_at(const mapper *in, rt_beam moment)
{
    uint32_t low = 0;
    uint32_t high = in->result->measured;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (in->frames[middle].field + in->frames[middle].fields < moment.field)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < in->result->measured && in->frames[low].field <= moment.field + 1; low++)
        if (holds(&in->frames[low], moment))
            return low;
    return RT_NONE;
}

static rt_frame field_as_frame(mapper *in, uint32_t field)
{
    rt_run *run = in->census.measured->run;
    rt_seek(run, field);
    rt_frame frame = {run->machine->type->now(run->machine), .field = field, .fields = 1,
                      .pace = 1};
    rt_run_field(run);
    frame.cycles = (uint32_t)(run->machine->type->now(run->machine) - frame.start);
    return frame;
}

/* Findings come worst first, so it is the notes that go without when the maps run out. */
static void place_findings(mapper *in)
{
    const rt_run_result *result = in->result;
    rt_atlas *atlas = in->census.atlas;
    size_t most = atlas->maps.count + RT_MAX_FINDING_MAPS;
    atlas->places = RT_NEW(in->census.heap, rt_finding_place, result->findings.count);
    for (size_t i = 0; i < result->findings.count; i++) {
        rt_beam moment = result->findings.items[i].fault.beam;
        uint32_t number = frame_at(in, moment);
        uint32_t map = rt_map_get(&in->chosen, key_of(moment.field, number));
        if (map == RT_NONE && atlas->maps.count < most && number != RT_NONE) {
            map = add_frame(in, number);
        } else if (map == RT_NONE && atlas->maps.count < most && moment.field < result->fields) {
            rt_frame field = field_as_frame(in, moment.field);
            map = add_map(in, &field, RT_NONE,
                          holds(&field, moment) ? &result->findings.items[i].fault.beam : NULL);
        }
        const rt_frame *frame = map == RT_NONE ? NULL : &atlas->maps.items[map].detail.frame;
        /* What a field's last instruction is found to have done comes as the field ends. */
        uint32_t cycle = frame ? moment.clock - (uint32_t)frame->start : RT_NONE;
        atlas->places[i] =
            (rt_finding_place){number, map, frame && cycle <= frame->cycles ? cycle : RT_NONE};
    }
}

const rt_atlas *rt_make_atlas(rt_measurement *measured, const rt_run_result *result,
                              const char *functions, rt_heap *heap)
{
    rt_atlas *atlas = RT_NEW(heap, rt_atlas, 1);
    mapper in = {{measured, heap, atlas,
                  RT_NEW(measured->heap, uint32_t, measured->run->machine->location_count)},
                 result,
                 .frames = rt_measured_frames(measured)->list.items};
    for (size_t i = 0; i < result->details.count && result->details.items[i].was_asked_for; i++)
        add_frame(&in, result->details.items[i].number);
    for (size_t i = 0; i < result->worst.count; i++)
        add_frame(&in, result->worst.items[i].frame);
    add_frame(&in, result->first_dropping);
    if (result->device.busy.max)
        add_frame(&in, result->device.busiest_frame);
    for (const char *name; (name = rt_next_item(measured->heap, &functions));)
        for (size_t i = 0; i < result->functions.count; i++)
            if (rt_is_named(result->functions.items[i].name, name))
                add_frame(&in, result->functions.items[i].worst_frame);
    atlas->typical = add_frame(&in, typical_frame(&in));
    place_findings(&in);
    /* In the order of the run, each replay goes on from where the last began. */
    RT_SORT(in.errands, compare_errands);
    for (size_t i = 0; i < in.errands.count; i++)
        make_map(&in, &atlas->maps.items[in.errands.items[i].map], in.errands.items[i].anchor);
    rt_finish_census(&in.census, result);
    return atlas;
}
