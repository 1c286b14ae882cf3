/* The Trace Event Format, for Chrome's performance panel and Perfetto. Its clock is the machine's
 * own, in microseconds. */
#include "report/export.h"

#include <inttypes.h>

typedef enum track { CALLS = 1, FRAMES, SECTIONS, MARKS, DEVICE } track;

typedef struct writer {
    const rt_run_result *run;
    FILE *out;
    rt_cycle start;                     /* of the frame whose calls are being written */
    uint32_t open[RT_DEEPEST_PATH + 1]; /* the cycles at which they started */
    unsigned depth;
} writer;

/* Times are whole sixty-fourths of a microsecond. Readers then add them up exactly, and find each
 * call within its caller. */
enum { TICKS_PER_MICROSECOND = 64, MILLIONTHS_PER_TICK = 1000000 / TICKS_PER_MICROSECOND };

static uint64_t ticks_at(const writer *to, rt_cycle cycle)
{
    const uint64_t rate = UINT64_C(1000000) * TICKS_PER_MICROSECOND;
    uint32_t hz = to->run->model->clock_hz;
    return cycle / hz * rate + cycle % hz * rate / hz;
}

static void write_time(const writer *to, const char *key, uint64_t ticks)
{
    fprintf(to->out, "\"%s\":%" PRIu64 ".%06u,", key, ticks / TICKS_PER_MICROSECOND,
            (unsigned)(ticks % TICKS_PER_MICROSECOND * MILLIONTHS_PER_TICK));
}

/* Leaves the event's `args` open. Only one of phase X has an end. */
static void begin_event(const writer *to, track on, char phase, const char *name, rt_cycle start,
                        rt_cycle end)
{
    fputs(",\n{\"name\":", to->out);
    rt_write_json_text(name, to->out);
    fprintf(to->out, ",\"cat\":\"rastertime\",\"ph\":\"%c\",\"pid\":1,\"tid\":%d,", phase, on);
    write_time(to, "ts", ticks_at(to, start));
    if (phase == 'X')
        write_time(to, "dur", ticks_at(to, end) - ticks_at(to, start));
    fputs("\"args\":{", to->out);
}

static void write_call(void *context, uint32_t path, uint32_t cycle, bool starts)
{
    writer *to = context;
    begin_event(to, CALLS, starts ? 'B' : 'E', rt_path_name(to->run, path), to->start + cycle, 0);
    if (starts)
        to->open[to->depth++] = cycle;
    else
        fprintf(to->out, "\"cycles\":%u", cycle - to->open[--to->depth]);
    fputs("}}", to->out);
}

/* A frame's bar is as long as its cost, so that the slow ones stand out. */
static void write_frames(const writer *to)
{
    const rt_run_result *run = to->run;
    for (uint32_t i = 0; i < run->rows.count; i++) {
        const rt_frame *frame = &run->rows.items[i];
        rt_cycle start = frame->start - run->first_cycle;
        bool is_late = frame->cost > rt_budget_of(run->model, frame);
        begin_event(to, FRAMES, 'X',
                    !run->found ? "field"
                    : is_late   ? "late frame"
                                : "frame",
                    start, start + frame->cost);
        fprintf(to->out, "\"frame\":%u,\"cost\":%u,\"dropped\":%u}}", i, frame->cost,
                frame->dropped);
    }
}

/* Each kind's bar is as long as its work in the frame. They lie end to end from the frame's start,
 * or from the end of the last frame's. */
static void write_device(const writer *to)
{
    const rt_run_result *run = to->run;
    rt_cycle at = 0;
    for (uint32_t i = 0; i < run->sheets.index.count; i++) {
        at = RT_MAX(at, run->rows.items[i].start - run->first_cycle);
        for (unsigned kind = 0; kind < rt_work_kinds(run->type); kind++) {
            const rt_work *work = rt_work_in(&run->sheets, i, kind);
            if (!work->cycles)
                continue;
            begin_event(to, DEVICE, 'X', run->type->device.kinds[kind].text, at, at + work->cycles);
            fprintf(to->out, "\"frame\":%u,\"count\":%u,\"pixels\":%u}}", i, work->count,
                    work->pixels);
            at += work->cycles;
        }
    }
}

static void write_marks(const writer *to)
{
    const rt_run_result *run = to->run;
    for (size_t i = 0; i < run->sections.count; i++) {
        const rt_section *section = &run->sections.items[i];
        uint32_t count = run->found ? section->frames : section->fields;
        if (!count || !run->rows.count)
            continue;
        const rt_frame *first = &run->rows.items[section->first_frame];
        begin_event(to, SECTIONS, 'X', section->name, first->start - run->first_cycle,
                    first[count - 1].start + first[count - 1].cycles - run->first_cycle);
        fprintf(to->out, "\"frames\":%u,\"dropped\":%u}}", section->frames, section->dropped);
    }
    for (size_t i = 0; i < run->messages.count; i++) {
        const rt_message *message = &run->messages.items[i];
        begin_event(to, MARKS, 'I', message->text, message->cycle, 0);
        fprintf(to->out, "\"cycle\":%" PRIu64 "}}", message->cycle);
    }
}

bool rt_write_trace(const rt_result *result, const rt_run_result *run, FILE *out)
{
    const char *const tracks[] = {[CALLS] = "Calls, in the worst and the chosen frames",
                                  [FRAMES] = "Cost of every frame",
                                  [SECTIONS] = "Sections",
                                  [MARKS] = "Messages",
                                  [DEVICE] = run->type->device.name};
    writer to = {.run = run, .out = out};
    fputs("{\"traceEvents\":[\n{\"name\":\"process_name\",\"cat\":\"__metadata\",\"ph\":\"M\","
          "\"pid\":1,\"tid\":1,\"ts\":0,\"args\":{\"name\":",
          out);
    rt_write_json_text(result->program, out);
    fputs("}}", out);
    for (track each = CALLS; each <= DEVICE && tracks[each]; each++)
        fprintf(out,
                ",\n{\"name\":\"thread_name\",\"cat\":\"__metadata\",\"ph\":\"M\",\"pid\":1,"
                "\"tid\":%d,\"ts\":0,\"args\":{\"name\":\"%s\"}}",
                each, tracks[each]);
    write_frames(&to);
    write_device(&to);
    write_marks(&to);
    for (size_t i = 0; i < run->details.count; i++) {
        to.start = run->details.items[i].frame.start - run->first_cycle;
        rt_walk_flames(run, &run->details.items[i], write_call, &to);
    }
    fputs("\n]}\n", out);
    return true;
}
