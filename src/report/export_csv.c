/* A row for each frame, as RFC 4180 has it. Where no frames were found, a row for each field. */
#include "report/export.h"

#include "report/device.h"

#include <inttypes.h>
#include <string.h>

static void escape_csv(char character, FILE *out)
{
    fprintf(out, character == '"' ? "\"\"" : "%c", character);
}

/* An apostrophe keeps a spreadsheet from taking it for a formula. */
static void write_name(const char *name, FILE *out)
{
    fputs(strspn(name + strspn(name, " "), "=+-@") ? "\"'" : "\"", out);
    rt_write_escaped(name, escape_csv, out);
    fputc('"', out);
}

static void write_device_headings(const rt_machine_type *type, FILE *out)
{
    fputs(",bound,device_busy", out);
    for (unsigned kind = 0; kind < rt_work_kinds(type); kind++) {
        const char *key = type->device.kinds[kind].key;
        fprintf(out, ",%s_count,%s_pixels,%s_cycles", key, key, key);
    }
}

static void write_device(const rt_run_result *run, uint32_t row, FILE *out)
{
    const rt_frame *frame = &run->rows.items[row];
    fprintf(out, ",%s,%u", rt_bound_keys[rt_bound_of(run->model, frame)], frame->device_busy);
    for (unsigned kind = 0; kind < rt_work_kinds(run->type); kind++) {
        const rt_work *work = rt_work_in(&run->sheets, row, kind);
        fprintf(out, ",%u,%u,%u", work->count, work->pixels, work->cycles);
    }
}

bool rt_write_csv(const rt_result *result, const rt_run_result *run, FILE *out)
{
    (void)result;
    fputs("frame,field,fields,cycle,pace,cost,percent,late,dropped,unfinished", out);
    for (unsigned kind = 0; kind < RT_TIME_KINDS; kind++)
        fprintf(out, ",%s", rt_time_words[kind].key);
    fputs(",section", out);
    if (run->sheets.index.count)
        write_device_headings(run->type, out);
    for (size_t k = 0; k < run->zones.count; k++) {
        fputc(',', out);
        write_name(run->functions.items[run->zones.items[k].function].name, out);
    }
    fputs("\r\n", out);
    size_t sections = 0;
    for (uint32_t i = 0; i < run->rows.count; i++) {
        const rt_frame *frame = &run->rows.items[i];
        uint32_t load = rt_load_of(run->model, frame);
        if (run->found)
            fprintf(out, "%u", i);
        fprintf(out, ",%u,%u,%" PRIu64 ",%u,%u,%u.%02u,%d,%u,%d,%u,%u,%u,%u,%u,", frame->field,
                frame->fields, frame->start - run->first_cycle, frame->pace, frame->cost,
                load / 100, load % 100, run->found && load > RT_FULL_LOAD, frame->dropped,
                frame->unfinished, frame->time[RT_TIME_CODE], frame->time[RT_TIME_INTERRUPTS],
                frame->time[RT_TIME_STOLEN], frame->time[RT_TIME_DEVICE_WAIT],
                frame->cycles - frame->cost);
        while (sections < run->sections.count &&
               run->sections.items[sections].field <= frame->field)
            sections++;
        if (sections)
            write_name(run->sections.items[sections - 1].name, out);
        if (run->sheets.index.count)
            write_device(run, i, out);
        for (size_t k = 0; k < run->zones.count; k++)
            fprintf(out, ",%u", run->zones.items[k].rows[i]);
        fputs("\r\n", out);
    }
    return true;
}
