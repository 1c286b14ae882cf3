/* How each value in a watched pass will differ in the passes to come. */
#include "machines/playstation/playstation.h"

enum { LONGEST_PASS = 1024, MOST_PASSES = 1 << 24, SIGN_BIT = 31 };
enum { LINE_COUNTER = 0x1F801110, COUNTS_LINES = 0x100, COUNTER_ROUND = 0x10000, MOST_LINES = 512 };

static const ps_trend steady = {.until = RT_NEVER};

static bool follows_lines(const ps_trend *trend)
{
    return trend->gain || trend->old_gain;
}

static bool is_moving(const ps_trend *trend)
{
    return trend->step || follows_lines(trend);
}

rt_cycle ps_trend_end(const ps_trend *trend)
{
    return trend->restless ? RT_MIN(trend->until, trend->restless_until) : trend->until;
}

/* The cycle before which a value stays as it is. */
static rt_cycle end_of_rest(const ps_pass *pass, const ps_trend *trend)
{
    return trend->step
               ? 0
               : RT_MIN(ps_trend_end(trend), follows_lines(trend) ? pass->line.until : RT_NEVER);
}

static ps_trend read(ps_variable *variable)
{
    variable->is_live |= !variable->is_written;
    return variable->trend;
}

static void write(ps_variable *variable, ps_trend trend)
{
    variable->is_written = true;
    variable->trend = trend;
}

/* Of `a` plus `b` times a factor. */
static ps_trend sum(const ps_trend *a, const ps_trend *b, uint32_t factor)
{
    return (ps_trend){.step = a->step + factor * b->step,
                      .gain = a->gain + factor * b->gain,
                      .old_gain = a->old_gain + factor * b->old_gain,
                      .until = RT_MIN(ps_trend_end(a), ps_trend_end(b))};
}

/* Of any other function of them. */
static ps_trend mixed(const ps_pass *pass, const ps_trend *a, const ps_trend *b)
{
    return (ps_trend){.until = RT_MIN(end_of_rest(pass, a), end_of_rest(pass, b))};
}

/* Of one whose each bit comes from the same bit of both, and can change only if it is in `mask`. */
static ps_trend bitwise(const ps_pass *pass, const ps_trend *a, const ps_trend *b, uint32_t mask)
{
    if (is_moving(a) || is_moving(b))
        return mixed(pass, a, b);
    return (ps_trend){.until = RT_MIN(a->until, b->until),
                      .restless = (a->restless | b->restless) & mask,
                      .restless_until = RT_MIN(a->restless ? a->restless_until : RT_NEVER,
                                               b->restless ? b->restless_until : RT_NEVER)};
}

/* A number and its trend, too wide to wrap. */
typedef struct course {
    int64_t number, step, gain, old_gain;
} course;

static course course_of(int64_t number, const ps_trend *trend)
{
    return (course){number, (int32_t)trend->step, (int32_t)trend->gain, (int32_t)trend->old_gain};
}

/* For how many steps a number stays within a range; negative if it is not there now. */
static int64_t steps_within(int64_t number, int64_t step, int64_t low, int64_t high)
{
    if (number < low || number > high)
        return -1;
    return !step ? MOST_PASSES
                 : RT_MIN((step > 0 ? high - number : low - number) / step, MOST_PASSES);
}

/* The cycle before which it stays within a range. The counter's reading is the old one, or one
 * more. */
static rt_cycle end_within(const ps *board, course of, int64_t low, int64_t high)
{
    const ps_pass *pass = &board->pass;
    int64_t passes = steps_within(of.number, of.step, low, high);
    rt_cycle end = passes < 0 ? 0 : board->state.now + (rt_cycle)passes * pass->period;
    if (!of.gain && !of.old_gain)
        return of.step || passes < 0 ? end : RT_NEVER;
    int64_t lines = RT_MIN(steps_within(of.number, of.gain + of.old_gain, low, high),
                           steps_within(of.number + of.gain, of.gain + of.old_gain, low, high));
    if (of.step || lines <= 0)
        return RT_MIN(end, pass->line.until);
    return pass->line.until + (rt_cycle)(lines - 1) * pass->line.cycles;
}

typedef struct operand {
    uint32_t value;
    ps_trend trend;
} operand;

/* Of the outcome of a comparison, which holds until their order changes or either wraps. With
 * `is_less`, being equal is as good as being greater. */
static ps_trend compared(const ps *board, const operand *a, const operand *b, bool is_signed,
                         bool is_less)
{
    ps_trend outcome = {.until = RT_MIN(ps_trend_end(&a->trend), ps_trend_end(&b->trend))};
    if (!is_moving(&a->trend) && !is_moving(&b->trend))
        return outcome;
    int64_t low = is_signed ? INT32_MIN : 0;
    course x = course_of(is_signed ? (int64_t)(int32_t)a->value : a->value, &a->trend);
    course y = course_of(is_signed ? (int64_t)(int32_t)b->value : b->value, &b->trend);
    course gap = {x.number - y.number, x.step - y.step, x.gain - y.gain, x.old_gain - y.old_gain};
    rt_cycle ends[] = {end_within(board, x, low, low + UINT32_MAX),
                       end_within(board, y, low, low + UINT32_MAX),
                       gap.number < 0          ? end_within(board, gap, -(int64_t)UINT32_MAX, -1)
                       : is_less || gap.number ? end_within(board, gap, !is_less, UINT32_MAX)
                                               : end_within(board, gap, 0, 0)};
    for (size_t i = 0; i < RT_COUNT(ends); i++)
        outcome.until = RT_MIN(outcome.until, ends[i]);
    return outcome;
}

/* Of a value's low bits. */
static ps_trend narrowed(const ps *board, const operand *whole, uint32_t mask)
{
    ps_trend trend = whole->trend;
    trend.restless &= mask;
    if (is_moving(&trend))
        trend.until =
            RT_MIN(trend.until, end_within(board, course_of(whole->value & mask, &trend), 0, mask));
    return trend;
}

/* The path or the time of a pass depends on it. */
static void rely_on(ps_pass *pass, ps_trend trend)
{
    pass->limit = RT_MIN(pass->limit, end_of_rest(pass, &trend));
}

static ps_trend shifted(const ps_pass *pass, const r3000_op *op, ps_trend trend)
{
    bool is_left = op->kind == R3000_SLL;
    if (is_moving(&trend))
        return is_left ? sum(&steady, &trend, 1U << op->value) : mixed(pass, &trend, &steady);
    trend.restless = is_left ? trend.restless << op->value : trend.restless >> op->value;
    return trend;
}

static ps_trend result_of(ps *board, const r3000_op *op, operand *a, const operand *b)
{
    ps_pass *pass = &board->pass;
    switch (op->kind) {
    case R3000_ADD:
    case R3000_ADDI:
    case R3000_SUB: {
        /* It must not overflow. */
        ps_trend result = sum(&a->trend, &b->trend, op->kind == R3000_SUB ? UINT32_MAX : 1);
        operand total = {op->kind == R3000_SUB ? a->value - b->value : a->value + b->value, result};
        rely_on(pass, compared(board, a, &total, true, true));
        rely_on(pass, b->trend);
        return result;
    }
    case R3000_ADDU:
    case R3000_ADDIU:
    case R3000_SUBU:
        return sum(&a->trend, &b->trend, op->kind == R3000_SUBU ? UINT32_MAX : 1);
    case R3000_ANDI:
        if (!(op->value & (op->value + 1)))
            return narrowed(board, a, op->value);
        /* Fall through. */
    case R3000_AND:
        return bitwise(pass, &a->trend, &b->trend,
                       (a->value | a->trend.restless) & (b->value | b->trend.restless));
    case R3000_OR:
        if (!op->a || !op->b)
            return op->a ? a->trend : b->trend;
        /* Fall through. */
    case R3000_ORI:
    case R3000_XOR:
    case R3000_XORI:
    case R3000_NOR:
        return bitwise(pass, &a->trend, &b->trend, UINT32_MAX);
    case R3000_SLL:
    case R3000_SRL:
        return shifted(pass, op, a->trend);
    case R3000_BLTZ:
    case R3000_BGEZ:
        a->trend.restless &= 1U << SIGN_BIT;
        /* Fall through. */
    case R3000_SLT:
    case R3000_SLTI:
    case R3000_SLTU:
    case R3000_SLTIU:
        return compared(board, a, b, op->kind != R3000_SLTU && op->kind != R3000_SLTIU, true);
    case R3000_BEQ:
    case R3000_BNE:
    case R3000_BLEZ:
    case R3000_BGTZ:
        return compared(board, a, b, true, false);
    default:
        return mixed(pass, &a->trend, &b->trend);
    }
}

static bool can_follow(const r3000_op *op)
{
    bool is_coprocessors =
        op->form >= R3000_FORM_TO_COPROCESSOR && op->form <= R3000_FORM_FROM_COPROCESSOR;
    return op->a != R3000_SPARE && op->b != R3000_SPARE && op->form != R3000_FORM_GTE_LOAD &&
           op->form != R3000_FORM_GTE_STORE && op->form != R3000_FORM_MERGE &&
           op->kind != R3000_SWL && op->kind != R3000_SWR &&
           (!is_coprocessors || op->kind == R3000_MFC0);
}

void ps_watch_op(ps *board, const r3000_op *op)
{
    ps_pass *pass = &board->pass;
    const uint32_t *values = board->state.cpu.r;
    if (!can_follow(op) || ++pass->ops > LONGEST_PASS) {
        ps_give_up_pass(board);
        return;
    }
    operand a = {values[op->a], read(&pass->registers[op->a])};
    if (r3000_reaches_memory(op)) {
        rely_on(pass, a.trend);
        return;
    }
    operand b = {values[op->b], read(&pass->registers[op->b])};
    if (op->form == R3000_FORM_SIGNED || op->form == R3000_FORM_UNSIGNED)
        b.value = op->value;
    ps_trend result = result_of(board, op, &a, &b);
    if (op->form == R3000_FORM_PRODUCT) {
        rely_on(pass, a.trend);
        write(&pass->registers[R3000_HI], result);
        write(&pass->registers[R3000_LO], result);
    } else if (r3000_has_slot(op)) {
        rely_on(pass, result);
        result = steady;
    }
    write(&pass->registers[op->target], result);
}

/* The one that an access is to, or NULL. An access to part of one, or to more, ends the watching.
 */
static ps_variable *find_cell(ps *board, rt_location location, unsigned bytes)
{
    ps_pass *pass = &board->pass;
    for (ps_variable *cell = pass->cells; cell < pass->cells + pass->cell_count; cell++) {
        if (cell->location == location && cell->bytes == bytes)
            return cell;
        if (cell->location < location + bytes && location < cell->location + cell->bytes)
            ps_give_up_pass(board);
    }
    return NULL;
}

/* A pass's first reading of the line counter is followed as it rises, if it has not since the last.
 */
static void follow_line(ps *board, const ps_reading *reading, ps_trend *trend)
{
    const ps_state *state = &board->state;
    ps_line *line = &board->pass.line;
    uint32_t cycles = state->video.line_length >> PS_FINE;
    if (line->is_read || !(state->counters.each[1].mode & COUNTS_LINES) ||
        ps_counter_round(&state->counters, 1) != COUNTER_ROUND ||
        reading->value >= COUNTER_ROUND - MOST_LINES)
        return;
    if (line->until != reading->until || board->pass.period >= cycles)
        board->pass.is_unsettled = true;
    *line = (ps_line){true, reading->value, cycles, board->accessed, reading->until};
    *trend = (ps_trend){.gain = 1, .until = RT_NEVER};
}

uint32_t ps_lines_after(const ps *board, rt_cycle cycles)
{
    const ps_line *line = &board->pass.line;
    return !line->is_read ? 0
                          : ps_counter_read(&board->state.counters, 1, PS_COUNTER_VALUE,
                                            line->read_at + cycles)
                                    .value -
                                line->value;
}

void ps_watch_load(ps *board, const r3000_op *op, uint32_t address, unsigned bytes,
                   const ps_reading *reading)
{
    ps_pass *pass = &board->pass;
    if (!reading->until) {
        ps_give_up_pass(board);
        return;
    }
    ps_variable *cell = find_cell(board, ps_location(address), bytes);
    operand loaded = {reading->value,
                      {.until = reading->until,
                       .restless = reading->restless,
                       .restless_until = reading->restless_until}};
    if (cell)
        loaded.trend = read(cell);
    else if ((address & PS_PHYSICAL) == LINE_COUNTER)
        follow_line(board, reading, &loaded.trend);
    if (op->kind == R3000_LB || op->kind == R3000_LH)
        loaded.trend = mixed(pass, &loaded.trend, &steady);
    else if (bytes < R3000_WORD)
        loaded.trend = narrowed(board, &loaded, (1U << 8 * bytes) - 1);
    write(&pass->registers[op->target], loaded.trend);
}

void ps_watch_store(ps *board, const r3000_op *op, uint32_t address, unsigned bytes)
{
    ps_pass *pass = &board->pass;
    rt_location location = ps_location(address);
    ps_variable *cell = find_cell(board, location, bytes);
    if (location >= PS_AT_IO || (!cell && pass->cell_count == PS_WATCHED_CELLS) ||
        board->flags[location / R3000_WORD] & (PS_IS_CODE | PS_IN_FLIGHT | PS_IS_TRAPPED))
        ps_give_up_pass(board);
    if (!pass->is_watching)
        return;
    if (!cell) {
        cell = &pass->cells[pass->cell_count++];
        *cell = (ps_variable){steady, location, .bytes = bytes};
        pass->is_unsettled = true;
    }
    write(cell, read(&pass->registers[op->b]));
}
