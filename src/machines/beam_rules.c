/* The rules about the beam that machines share. */
#include "machines/beam_rules.h"

enum {
    RUN_GAP_LINES = 4,  /* between writes of one run */
    REPEAT_FIELDS = 32, /* tears at one place that are this close together... */
    REPEAT_ROWS = 24,   /* ...and on the screen, as those of one long fill are not... */
    REPEATS = 4,        /* ...this many times are not a change of scene */
};

void rt_describe_masking(rt_fault *fault, const rt_masking *masking)
{
    static const char cure[] = "Keep interrupts masked for less time, or away from that line.";
    fault->cause = "masked";
    if (masking->late_lines)
        rt_describe_fault(fault, cure,
                          "Interrupts were masked from here across line %u, so its interrupt came "
                          "%u lines late%s.",
                          masking->line, masking->late_lines,
                          masking->lost ? ", and one was lost" : "");
    else
        rt_describe_fault(fault, cure,
                          "Interrupts were masked from here for the whole of line %u's request, "
                          "which is not latched, so %u %s lost.",
                          masking->line, masking->lost,
                          masking->lost == 1 ? "was" : "in a row were");
}

void rt_report_missed_line(rt_machine *machine, rt_location gate, rt_missed_line miss)
{
    rt_machine_oversleeps(machine);
    rt_fault *fault = rt_machine_fault(machine, RT_RULE_MISSED_LINE, RT_ERROR, gate);
    if (!fault)
        return;
    const char *unit = miss.counts_rows ? "row" : "line";
    fault->cause = miss.is_late ? "late" : "interrupted";
    rt_describe_fault(
        fault,
        miss.counts_rows ? "Wait for the beam to be at or past the row, not exactly on it."
                         : "Wait for the beam to be at or past the line, not exactly on it.",
        "This waits for %s %u, but %s until %s %u, so it waits another field.", unit, miss.wanted,
        miss.is_late ? "was not reached" : "was held up", unit, miss.now);
}

static void end_run(rt_machine *machine, rt_tearing *run, const rt_surface *surfaces)
{
    const rt_surface *surface = &surfaces[run->cut.surface];
    rt_location location = run->first.instruction;
    unsigned writes = run->writes;
    run->writes = 0;
    if (run->with_first < surface->least_torn || writes - run->with_first < surface->least_torn)
        return;
    size_t slot = location % RT_REMEMBERED_TEARS;
    bool is_soon = run->tears[slot].location == location &&
                   run->cut.row - run->tears[slot].row + REPEAT_ROWS <= 2 * REPEAT_ROWS &&
                   run->last - run->tears[slot].time <=
                       (rt_cycle)REPEAT_FIELDS * machine->model->cycles_per_field;
    run->tears[slot].count = is_soon ? run->tears[slot].count + 1 : 1;
    run->tears[slot].location = location;
    run->tears[slot].time = run->last;
    run->tears[slot].row = run->cut.row;
    bool recurs = run->tears[slot].count >= REPEATS;
    rt_fault *fault = rt_machine_past_fault(machine, RT_RULE_TEARING, recurs ? RT_ERROR : RT_NOTE,
                                            location, run->moment);
    if (!fault)
        return;
    fault->cause = surface->cause;
    rt_describe_fault(fault, surface->cure,
                      "The beam cut through %u writes to %s at row %u, so a field showed %u of "
                      "them and not the rest.",
                      writes, surface->title, run->cut.row, run->with_first);
}

void rt_check_tearing(rt_machine *machine, rt_tearing *tearing, const rt_surface *surfaces)
{
    if (tearing->writes && machine->type->now(machine) - tearing->last >
                               (rt_cycle)RUN_GAP_LINES * machine->model->cycles_per_line)
        end_run(machine, tearing, surfaces);
}

void rt_note_screen_write(rt_machine *machine, rt_tearing *tearing, const rt_surface *surfaces,
                          const rt_screen_write *write)
{
    rt_check_tearing(machine, tearing, surfaces);
    bool is_cut = tearing->writes && write->frame != tearing->first.frame &&
                  tearing->with_first == tearing->writes;
    if (!tearing->writes || (is_cut && !write->may_be_cut)) {
        tearing->first = *write;
        tearing->writes = tearing->with_first = 0;
    } else if (is_cut) {
        tearing->cut = *write;
        tearing->moment = rt_machine_suspect(machine);
    }
    tearing->with_first += write->frame == tearing->first.frame;
    tearing->writes++;
    tearing->last = machine->type->now(machine);
}
