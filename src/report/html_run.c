/* A run's frames and its atlas, for the page. */
#include "analysis/atlas.h"
#include "report/export.h"
#include "report/html.h"
#include "report/json_values.h"

enum { STROKE_PARTS = 16 }; /* of a pixel */

/* Tables */

static void frame_cells(const void *row, const void *context, int64_t *cells)
{
    const rt_frame *frame = row;
    (void)context;
    for (unsigned kind = 0; kind < RT_TIME_IDLE; kind++)
        *cells++ = frame->time[kind];
    *cells++ = frame->field;
    *cells++ = frame->pace;
    *cells++ = frame->dropped;
    *cells++ = frame->unfinished;
    for (unsigned kind = 0; kind < RT_MAX_COUNTS; kind++)
        *cells++ = frame->counts[kind];
    *cells = frame->overshoot ? frame->cycles : frame->period;
}

typedef struct work_column {
    const rt_sheets *sheets;
    unsigned kind;
} work_column;

static void work_cells(const void *row, const void *context, int64_t *cells)
{
    const work_column *of = context;
    size_t frame = (size_t)((const rt_sheet_index *)row - of->sheets->index.items);
    const rt_work *work = rt_work_in(of->sheets, frame, of->kind);
    *cells++ = work->count;
    *cells++ = work->pixels;
    *cells = work->cycles;
}

static json_t *work_json(rt_packer *to, const rt_run_result *run)
{
    json_t *kinds = json_array();
    for (unsigned kind = 0; run->sheets.index.count && kind < rt_work_kinds(run->type); kind++) {
        work_column column = {&run->sheets, kind};
        rt_table rows = RT_TABLE(run->sheets.index, 3, work_cells, &column);
        kinds = rt_json_append(
            kinds, json_pack("{ss ss so}", "key", run->type->device.kinds[kind].key, "text",
                             run->type->device.kinds[kind].text, "rows", rt_pack_table(to, rows)));
    }
    return kinds;
}

static void slice_cells(const void *row, const void *context, int64_t *cells)
{
    const rt_slice *slice = row;
    (void)context;
    *cells++ = slice->start;
    *cells++ = slice->path;
    *cells = slice->kind;
}

static void theft_cells(const void *row, const void *context, int64_t *cells)
{
    const rt_mapped_theft *theft = row;
    (void)context;
    *cells++ = theft->start;
    *cells = theft->cycles;
}

static void write_cells(const void *row, const void *frame, int64_t *cells)
{
    const rt_video_write *write = row;
    *cells++ = (int64_t)write->cycle - (int64_t)((const rt_frame *)frame)->start;
    *cells++ = write->address;
    *cells++ = write->value;
    *cells = write->part;
}

static void stroke_cells(const void *row, const void *frame, int64_t *cells)
{
    const rt_stroke *stroke = row;
    const float ends[] = {stroke->from_x, stroke->from_y, stroke->to_x, stroke->to_y};
    *cells++ = (int64_t)stroke->cycle - (int64_t)((const rt_frame *)frame)->start;
    *cells++ = stroke->cycles;
    for (size_t i = 0; i < RT_COUNT(ends); i++)
        *cells++ = (int64_t)(ends[i] * STROKE_PARTS);
    *cells = stroke->is_lit | stroke->is_unsafe << 1;
}

typedef struct flame_edge {
    uint32_t cycle, path; /* RT_NONE where the latest call ends */
} flame_edge;

typedef struct flames {
    rt_heap *heap;
    RT_ARRAY(flame_edge) edges;
} flames;

static void add_edge(void *context, uint32_t path, uint32_t cycle, bool starts)
{
    flames *to = context;
    *RT_PUSH(to->heap, to->edges) = (flame_edge){cycle, starts ? path : RT_NONE};
}

static void edge_cells(const void *row, const void *context, int64_t *cells)
{
    const flame_edge *edge = row;
    (void)context;
    *cells++ = edge->cycle;
    *cells = edge->path == RT_NONE ? -1 : (int64_t)edge->path;
}

static json_t *pack_flames(rt_packer *to, const rt_run_result *run, const rt_frame_detail *detail)
{
    flames chart = {.heap = rt_heap_child(to->heap)};
    rt_walk_flames(run, detail, add_edge, &chart);
    json_t *part = rt_pack_table(to, RT_TABLE(chart.edges, 2, edge_cells, NULL));
    rt_heap_free(chart.heap);
    return part;
}

/* Maps */

static json_t *pictures_json(rt_packer *to, const rt_beam_map *map)
{
    json_t *pictures = json_array();
    for (size_t i = 0; i < map->pictures.count; i++) {
        const rt_mapped_picture *picture = &map->pictures.items[i];
        pictures = rt_json_append(
            pictures, json_pack("{sI so}", "end", I(picture->end), "pixels",
                                rt_pack_bytes(to, picture->pixels.items, picture->pixels.count)));
    }
    return pictures;
}

/* The names of those that are written, by their addresses. */
static json_t *registers_json(const rt_machine_type *type, const rt_video_log *video)
{
    json_t *names = json_object();
    for (size_t i = 0; i < video->writes.count; i++) {
        const char *name = type->register_name(video->writes.items[i].address);
        char key[16];
        if (!name)
            continue;
        snprintf(key, sizeof key, "%u", video->writes.items[i].address);
        if (!json_object_get(names, key))
            names = rt_json_merge(names, json_pack("{ss}", key, name));
    }
    return names;
}

static json_t *pack_strokes(rt_packer *to, const rt_video_log *video, const rt_frame *frame)
{
    return rt_pack_table(to, RT_TABLE(video->strokes, 7, stroke_cells, frame));
}

static json_t *overlays_json(rt_packer *to, const rt_beam_map *map)
{
    json_t *overlays = json_array();
    for (size_t i = 0; i < map->overlays.count; i++) {
        const rt_overlay *overlay = &map->overlays.items[i];
        overlays = rt_json_append(overlays,
                                  json_pack("{ss so}", "model", overlay->model->name, "strokes",
                                            pack_strokes(to, &overlay->video, &map->detail.frame)));
    }
    return overlays;
}

static json_t *map_json(rt_packer *to, const rt_run_result *run, const rt_beam_map *map)
{
    const rt_frame_detail *detail = &map->detail;
    const rt_frame *frame = &detail->frame;
    json_t *slices = rt_pack_table(to, RT_TABLE(detail->slices, 3, slice_cells, NULL));
    json_t *calls = pack_flames(to, run, detail);
    json_t *steps = rt_pack_columns(to, &map->steps);
    json_t *thefts = rt_pack_table(to, RT_TABLE(map->thefts, 2, theft_cells, NULL));
    json_t *writes = rt_pack_table(to, RT_TABLE(map->video.writes, 4, write_cells, frame));
    json_t *strokes = pack_strokes(to, &map->video, frame);
    json_t *overlays = overlays_json(to, map);
    return json_pack("{so sI sI sI sI sb so so so so so so so so so so}", "frame",
                     rt_json_optional(detail->number), "field", I(frame->field), "start",
                     I(frame->start - run->first_cycle), "cycles", I(frame->cycles), "beam",
                     I(detail->beam), "unsteady", map->is_unsteady, "nodes",
                     RT_JSON_LONG_ARRAY(detail->nodes, rt_node_json), "slices", slices, "flames",
                     calls, "steps", steps, "thefts", thefts, "writes", writes, "strokes", strokes,
                     "overlays", overlays, "registers", registers_json(run->type, &map->video),
                     "pictures", pictures_json(to, map));
}

static json_t *place_json(const void *item)
{
    const rt_finding_place *place = item;
    return json_pack("{so so so}", "frame", rt_json_optional(place->frame), "map",
                     rt_json_optional(place->map), "cycle", rt_json_optional(place->cycle));
}

/* Code */

static json_t *instruction_json(const void *item)
{
    const rt_known_instruction *known = item;
    return rt_json_merge(rt_instruction_json(&known->listed),
                         json_pack("{sI so}", "location", I(known->location), "label",
                                   rt_json_text(known->listed.label)));
}

static json_t *extent_json(const void *item)
{
    const rt_extent *extent = item;
    return json_pack("[II]", I(extent->first), I(extent->end));
}

static json_t *source_json(const void *item)
{
    const rt_source_excerpt *source = item;
    return json_pack("{so so}", "file", rt_json_text(source->file), "lines",
                     RT_JSON_ARRAY(source->lines, rt_json_name));
}

/* The run */

static json_t *display_json(const rt_run_result *run)
{
    const rt_model *model = run->model;
    const rt_raster *raster = &model->raster;
    json_t *lines =
        raster->picture_lines
            ? json_pack("{sI sI sI sf sf sf}", "first_line", I(raster->first_line), "picture_line",
                        I(raster->picture_line), "picture_lines", I(raster->picture_lines),
                        "picture_cycle", raster->picture_cycle, "picture_cycles",
                        raster->picture_cycles, "cycle_width", raster->cycle_width)
            : json_null();
    return json_pack(
        "{sI sI sI so so}", "cycles_per_line", I(model->cycles_per_line), "width",
        I(model->picture_width), "height", I(model->picture_height), "raster", lines, "parts",
        rt_json_array(run->type->video_parts, RT_MAX_VIDEO_PARTS, sizeof(char *), rt_json_name));
}

static json_t *count_json(const void *count)
{
    return json_integer(I(((const rt_function_count *)count)->total));
}

static json_t *uses_json(const rt_run_result *run)
{
    json_t *uses = json_array();
    for (size_t i = 0; i < run->functions.count; i++) {
        const rt_function_result *function = &run->functions.items[i];
        json_t *counts = rt_json_array(function->frame_counts, rt_count_kinds(run->type),
                                       sizeof *function->frame_counts, count_json);
        uses = rt_json_append(uses,
                              json_pack("{sI sI so}", "frame_self", I(function->frame_self),
                                        "worst_frame", I(function->worst_frame), "counts", counts));
    }
    return uses;
}

json_t *rt_pack_run(rt_packer *to, const rt_run_result *run)
{
    const rt_atlas *atlas = run->atlas;
    json_t *rows =
        rt_pack_table(to, RT_TABLE(run->rows, RT_TIME_IDLE + RT_MAX_COUNTS + 5, frame_cells, NULL));
    json_t *maps = json_array();
    for (size_t i = 0; i < atlas->maps.count; i++)
        maps = rt_json_append(maps, map_json(to, run, &atlas->maps.items[i]));
    return json_pack(
        "{so so so so so so so so so so sI}", "work", work_json(to, run), "display",
        display_json(run), "rows", rows, "maps", maps, "typical", rt_json_optional(atlas->typical),
        "places",
        rt_json_array(atlas->places, run->findings.count, sizeof *atlas->places, place_json),
        "uses", uses_json(run), "instructions",
        RT_JSON_LONG_ARRAY(atlas->instructions, instruction_json), "extents",
        rt_json_array(atlas->extents, run->functions.count, sizeof *atlas->extents, extent_json),
        "sources", RT_JSON_ARRAY(atlas->sources, source_json), "sampled_cycles",
        I(atlas->sampled_cycles));
}
