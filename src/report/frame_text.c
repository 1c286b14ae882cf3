/* One frame in the terminal: its call tree, and beside it when each call ran. */
#include "report/device.h"
#include "report/page.h"

#include <stdlib.h>

enum { COLUMNS = 44, NAME_COLUMN = 30, LABEL_EVERY = 11, SMALL_SHARE = 200 };

typedef struct row {
    uint32_t first, last; /* cycles of the frame, for its cost and its callees' */
    uint32_t busy[COLUMNS];
    uint64_t waits;                /* a bit for each column in which it was idle */
    uint32_t first_child, sibling; /* by their first cycle; 0 if there is none */
    bool is_placed;
} row;

typedef struct chart {
    const rt_page *on;
    const rt_frame_detail *detail;
    uint32_t column_cycles;
    row *rows; /* one above the roots, then one for each node */
    size_t hidden;
} chart;

static int compare_path(const void *path, const void *node)
{
    return RT_ORDER(*(const uint32_t *)path, ((const rt_node *)node)->path);
}

static uint32_t row_of(const chart *in, uint32_t path)
{
    const rt_node *nodes = in->detail->nodes.items;
    const rt_node *node =
        bsearch(&path, nodes, in->detail->nodes.count, sizeof *nodes, compare_path);
    return node ? (uint32_t)(node - nodes) + 1 : 0;
}

static void draw_slice(chart *in, row *on, const rt_slice *slice)
{
    uint32_t end = slice->start + slice->cycles;
    for (uint32_t at = slice->start, next = 0; at < end; at = next) {
        uint32_t column = at / in->column_cycles;
        next = RT_MIN(end, (column + 1) * in->column_cycles);
        if (slice->kind == RT_TIME_IDLE)
            on->waits |= UINT64_C(1) << column;
        else
            on->busy[column] += next - at;
    }
    if (slice->kind == RT_TIME_IDLE)
        return;
    on->first = on->last ? on->first : slice->start;
    on->last = end;
}

static void draw(chart *in)
{
    const rt_path_result *paths = in->on->run->paths.items;
    for (size_t i = 0; i < in->detail->slices.count; i++) {
        const rt_slice *slice = &in->detail->slices.items[i];
        for (uint32_t path = slice->path; path != RT_NONE; path = paths[path].parent) {
            uint32_t index = row_of(in, path);
            draw_slice(in, &in->rows[index], slice);
            if (in->rows[index].is_placed)
                continue;
            uint32_t *link = &in->rows[row_of(in, paths[path].parent)].first_child;
            while (*link)
                link = &in->rows[*link].sibling;
            *link = index;
            in->rows[index].is_placed = true;
        }
    }
}

/* With no raster, moments are the frame's own cycles. */
static uint32_t line_at(const chart *in, uint32_t cycle)
{
    const rt_model *model = in->on->run->model;
    if (!rt_has_raster(model))
        return cycle;
    return (in->detail->beam + cycle) % model->cycles_per_field / model->cycles_per_line;
}

static int span_width(const rt_run_result *run)
{
    return rt_has_raster(run->model) ? 8 : 12;
}

static void write_row(chart *in, uint32_t index, int depth)
{
    const rt_page *on = in->on;
    const rt_node *node = &in->detail->nodes.items[index - 1];
    const row *shown = &in->rows[index];
    uint64_t budget = rt_budget_of(on->run->model, &in->detail->frame);
    /* Cycles stolen from an idle wait cost nothing, and the wait's own row shows them. */
    uint32_t idle = on->run->paths.items[node->path].kind == RT_PATH_STOLEN ? 0 : node->idle;
    if (!on->style.all && ((uint64_t)node->cost + idle) * SMALL_SHARE < budget) {
        in->hidden++;
        return;
    }
    char lines[32] = "";
    if (shown->last)
        snprintf(lines, sizeof lines, "%u-%u", line_at(in, shown->first),
                 line_at(in, shown->last - 1));
    rt_write_name(on, depth, rt_path_name(on->run, node->path), NAME_COLUMN);
    fprintf(on->out, " %5s %8s %5s %7s %*s  ", node->calls ? rt_grouped(node->calls).text : "",
            rt_grouped(node->cost).text, rt_share(node->cost, budget).text,
            rt_share(node->typical, budget).text, span_width(on->run), lines);
    unsigned columns = COLUMNS;
    while (columns && !shown->busy[columns - 1] && !(shown->waits >> (columns - 1) & 1))
        columns--;
    for (unsigned column = 0; column < columns; column++) {
        uint32_t busy = shown->busy[column];
        fputs(busy * 2 > in->column_cycles ? "█"
              : busy                       ? "▄"
              : shown->waits >> column & 1 ? "·"
                                           : " ",
              on->out);
    }
    fputc('\n', on->out);
    for (uint32_t child = shown->first_child; child; child = in->rows[child].sibling)
        write_row(in, child, depth + 1);
}

static void write_heading(const chart *in)
{
    const rt_page *on = in->on;
    const rt_run_result *run = on->run;
    const rt_frame *frame = &in->detail->frame;
    uint32_t load = rt_load_of(run->model, frame);
    rt_say(on, RT_BOLD, "\n%s #%u", run->found ? "Frame" : "Field", in->detail->number);
    fprintf(on->out, " · field %s, %.1f s · ", rt_grouped(frame->field).text,
            rt_seconds(run, frame->start - run->first_cycle));
    rt_say(on, load > RT_FULL_LOAD && run->found ? RT_BAD : RT_PLAIN, "%s of budget",
           rt_load(load).text);
    fprintf(on->out, ": %s%s", rt_counted(frame->cost, "cycle").text,
            rt_in_lines(run, frame->cost).text);
    if (run->model->has_own_period && run->found && !frame->is_last)
        fprintf(on->out, " · %.1f Hz", rt_hertz(run, frame->cycles));
    if (frame->dropped)
        fprintf(on->out, " · %s dropped", rt_counted(frame->dropped, "field").text);
    fputs(frame->unfinished ? " · the run ends in it\n" : "\n", on->out);
    for (unsigned kind = 0; kind < RT_TIME_IDLE; kind++)
        fprintf(on->out, "%s%s %s", kind ? " · " : "  ", rt_time_words[kind].text,
                rt_share(frame->time[kind], rt_budget_of(run->model, frame)).text);
    rt_write_frame_counts(on, frame);
    rt_write_frame_device(on, in->detail);
    rt_say(on, RT_BOLD, "\n\n%-*s %5s %8s %5s %7s %*s  ", NAME_COLUMN + 2, "Call tree", "calls",
           "cycles", "cost", "typical", span_width(run),
           rt_has_raster(run->model) ? "lines" : "from-to");
    for (unsigned column = 0; column < COLUMNS; column += LABEL_EVERY)
        rt_say(on, RT_BOLD, "▏%-*u", column + LABEL_EVERY < COLUMNS ? LABEL_EVERY - 1 : 0,
               line_at(in, column * in->column_cycles));
    fputc('\n', on->out);
}

void rt_write_frame(const rt_page *on, const rt_frame_detail *detail)
{
    chart in = {on, detail, detail->frame.cycles / COLUMNS + 1,
                calloc(detail->nodes.count + 1, sizeof(row)), 0};
    write_heading(&in);
    if (!in.rows) {
        fputs("  (out of memory)\n", on->out);
        return;
    }
    draw(&in);
    for (uint32_t root = in.rows[0].first_child; root; root = in.rows[root].sibling)
        write_row(&in, root, 0);
    bool has_lines = rt_has_raster(on->run->model);
    rt_say(on, RT_DIM, "  A column is %.*f %s: █ mostly busy, ▄ partly, · idle.", has_lines,
           (double)in.column_cycles / (has_lines ? on->run->model->cycles_per_line : 1),
           has_lines ? "lines" : "cycles");
    if (in.hidden)
        rt_say(on, RT_DIM, " --all adds %s under 0.5%%.", rt_counted(in.hidden, "path").text);
    fputc('\n', on->out);
    free(in.rows);
}
