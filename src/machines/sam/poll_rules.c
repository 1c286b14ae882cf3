/* missed-line and unreachable-line, for waits that poll HPEN. A wait is asked, in a trace, whether
 * a row would end it. */
#include "machines/sam/sam.h"

enum {
    PEN_VALUES = SAM_ROWS + 1, /* the last stands for the whole border */
    LONGEST_PASS = 16,         /* instructions */
    RUNNING_FIELDS = 3,
};

typedef enum outcome { STAYS, LEAVES, UNCLEAR } outcome;

typedef struct trial {
    rt_trace real;
    unsigned row;
    bool has_other_input;
} trial;

static sam_poll *poll_of(const sam *board)
{
    return &board->state->rules.polls[board->state->watch.depth];
}

static rt_cell peek(void *context, uint32_t address)
{
    trial *test = context;
    rt_cell cell = test->real.peek(test->real.machine, address);
    if (address >= Z80_PORTS && sam_is_hpen((uint16_t)address))
        cell.value = test->row;
    else
        test->has_other_input |= cell.input != 0;
    return cell;
}

/* The processor stands at the gate, about to go round. */
static outcome outcome_on(sam *board, unsigned row)
{
    trial test;
    sam_start_trace(board, &test.real);
    test.row = row;
    test.has_other_input = false;
    rt_trace trace = test.real;
    trace.machine = &test;
    trace.peek = peek;
    rt_step step;
    rt_trace_step(&trace, RT_UNFORCED, &step);
    for (unsigned i = 0; i < LONGEST_PASS && rt_trace_step(&trace, RT_UNFORCED, &step); i++) {
        uint8_t mark = board->machine.observer->marks[step.code.location];
        if ((mark & RT_MARK_GUARD) == rt_mark_leave(step.taken))
            return test.has_other_input ? UNCLEAR : LEAVES;
        if (mark & rt_mark_stay(step.taken))
            return test.has_other_input || step.address != board->state->cpu.pc ? UNCLEAR : STAYS;
    }
    return UNCLEAR;
}

/* Looks among the `rows` before this one for the only row that ends the wait. */
static void check_miss(sam *board, rt_location gate, unsigned rows, bool is_late)
{
    unsigned now = poll_of(board)->pen;
    unsigned back = 1;
    while (back <= rows && outcome_on(board, now - back) != LEAVES)
        back++;
    if (back > rows || outcome_on(board, (now + PEN_VALUES - back - 1) % PEN_VALUES) != STAYS)
        return;
    rt_report_missed_line(sam_settle(board), gate,
                          (rt_missed_line){true, now - back, now, is_late});
}

static void check_reach(sam *board, rt_location gate)
{
    for (unsigned row = 0; row < PEN_VALUES; row++)
        if (outcome_on(board, row) != STAYS)
            return;
    rt_fault *fault = rt_machine_fault(sam_settle(board), RT_RULE_UNREACHABLE_LINE, RT_ERROR, gate);
    if (!fault)
        return;
    fault->cause = "model";
    rt_describe_fault(fault, "Wait for a row from 0 to 191, or for 192, which is the border.",
                      "No value of HPEN from 0 to 192 ends this wait, so it never ends.");
}

void sam_check_poll(sam *board, rt_location gate)
{
    sam_state *state = board->state;
    sam_poll *poll = poll_of(board);
    unsigned row = poll->pen;
    unsigned next_row = (poll->row + 1U) % PEN_VALUES;
    poll->has_read = false;
    if (poll->gate != gate) {
        poll->gate = gate;
        poll->first_field = state->field;
        poll->is_tried = false;
        rt_cycle since = sam_time(board) - poll->left;
        /* A wait that has just been left, and is come round to again, has missed nothing. */
        bool is_repeat = poll->exit == gate && since <= (RT_NEAR_LINES + 2ULL) * SAM_LINE_CYCLES;
        bool is_running = poll->left && since < (rt_cycle)RUNNING_FIELDS * SAM_FIELD_CYCLES;
        if (!is_repeat && (is_running || state->in_handler) && row < SAM_ROWS)
            check_miss(board, gate, RT_MIN(row, (unsigned)RT_NEAR_LINES), true);
    } else if (row != poll->row && row > next_row) {
        check_miss(board, gate, row - next_row, false);
    } else if (!poll->is_tried && state->field - poll->first_field >= 2) {
        poll->is_tried = true;
        check_reach(board, gate);
    }
    poll->row = (uint8_t)row;
}

void sam_note_wait_end(sam *board, rt_location exit)
{
    sam_poll *poll = poll_of(board);
    if (poll->has_read) {
        poll->exit = exit;
        poll->left = sam_time(board);
    }
    poll->gate = RT_NOWHERE;
    poll->has_read = false;
}
