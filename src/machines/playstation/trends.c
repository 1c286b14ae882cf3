/* How each value in a watched pass will differ in the passes to come. */
#include "machines/playstation/playstation.h"

enum { LONGEST_PASS = 1024, MOST_PASSES = 1 << 24, SIGN_BIT = 31 };

static const ps_trend steady = {.until = RT_NEVER};
static const ps_trend unknown = {.until = 0};

rt_cycle ps_trend_end(const ps_trend *trend)
{
    return trend->restless ? RT_MIN(trend->until, trend->restless_until) : trend->until;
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

/* Of a value that is made from two others, and has this step. */
static ps_trend stepping(const ps_trend *a, const ps_trend *b, uint32_t step)
{
    return (ps_trend){.value = step, .until = RT_MIN(ps_trend_end(a), ps_trend_end(b))};
}

/* Of any other function of them. */
static ps_trend mixed(const ps_trend *a, const ps_trend *b)
{
    return a->value || b->value ? unknown : stepping(a, b, 0);
}

/* Of one whose each bit comes from the same bit of both, and can change only if it is in `mask`. */
static ps_trend bitwise(const ps_trend *a, const ps_trend *b, uint32_t mask)
{
    if (a->value || b->value)
        return unknown;
    return (ps_trend){.until = RT_MIN(a->until, b->until),
                      .restless = (a->restless | b->restless) & mask,
                      .restless_until = RT_MIN(a->restless ? a->restless_until : RT_NEVER,
                                               b->restless ? b->restless_until : RT_NEVER)};
}

static ps_trend shifted(ps_trend trend, uint32_t restless)
{
    trend.restless = restless;
    return trend.value ? unknown : trend;
}

/* For how many further passes a number that moves by a step stays within a range. */
static int64_t passes_within(int64_t number, int64_t step, int64_t low, int64_t high)
{
    return !step ? MOST_PASSES
                 : RT_MIN((step > 0 ? high - number : low - number) / step, MOST_PASSES);
}

typedef struct operand {
    uint32_t value;
    ps_trend trend;
} operand;

/* Of the outcome of any comparison, which holds until the order changes or either number wraps. */
static ps_trend compared(const ps *board, const operand *a, const operand *b, bool is_signed)
{
    ps_trend outcome = stepping(&a->trend, &b->trend, 0);
    if (!a->trend.value && !b->trend.value)
        return outcome;
    int64_t low = is_signed ? INT32_MIN : 0;
    int64_t x = is_signed ? (int64_t)(int32_t)a->value : a->value;
    int64_t y = is_signed ? (int64_t)(int32_t)b->value : b->value;
    int64_t x_step = (int32_t)a->trend.value;
    int64_t y_step = (int32_t)b->trend.value;
    int64_t passes = passes_within(x - y, x_step - y_step, x < y ? -(int64_t)UINT32_MAX : x > y,
                                   x > y ? (int64_t)UINT32_MAX : -(x < y));
    passes = RT_MIN(passes, passes_within(x, x_step, low, low + UINT32_MAX));
    passes = RT_MIN(passes, passes_within(y, y_step, low, low + UINT32_MAX));
    outcome.until = RT_MIN(outcome.until, board->state.now + (rt_cycle)passes * board->pass.period);
    return outcome;
}

/* The path or the time of a pass depends on it. */
static void rely_on(ps_pass *pass, ps_trend trend)
{
    pass->limit = RT_MIN(pass->limit, trend.value ? 0 : ps_trend_end(&trend));
}

static ps_trend result_of(ps *board, const r3000_op *op, operand *a, const operand *b)
{
    switch (op->kind) {
    case R3000_ADD:
    case R3000_ADDI:
    case R3000_SUB:
        /* It may overflow. */
        rely_on(&board->pass, compared(board, a, b, true));
        rely_on(&board->pass, b->trend);
        /* Fall through. */
    case R3000_ADDU:
    case R3000_ADDIU:
    case R3000_SUBU:
        return stepping(&a->trend, &b->trend,
                        op->kind == R3000_SUBU || op->kind == R3000_SUB
                            ? a->trend.value - b->trend.value
                            : a->trend.value + b->trend.value);
    case R3000_AND:
    case R3000_ANDI:
        return bitwise(&a->trend, &b->trend,
                       (a->value | a->trend.restless) & (b->value | b->trend.restless));
    case R3000_OR:
        if (!op->a || !op->b)
            return op->a ? a->trend : b->trend;
        /* Fall through. */
    case R3000_ORI:
    case R3000_XOR:
    case R3000_XORI:
    case R3000_NOR:
        return bitwise(&a->trend, &b->trend, UINT32_MAX);
    case R3000_SLL:
        return shifted(a->trend, a->trend.restless << op->value);
    case R3000_SRL:
        return shifted(a->trend, a->trend.restless >> op->value);
    case R3000_BLTZ:
    case R3000_BGEZ:
        a->trend.restless &= 1U << SIGN_BIT;
        /* Fall through. */
    case R3000_BEQ:
    case R3000_BNE:
    case R3000_BLEZ:
    case R3000_BGTZ:
    case R3000_SLT:
    case R3000_SLTI:
        return compared(board, a, b, true);
    case R3000_SLTU:
    case R3000_SLTIU:
        return compared(board, a, b, false);
    default:
        return mixed(&a->trend, &b->trend);
    }
}

static bool can_follow(const r3000_op *op)
{
    bool is_coprocessors =
        op->form >= R3000_FORM_TO_COPROCESSOR && op->form <= R3000_FORM_FROM_COPROCESSOR;
    return op->a != R3000_SPARE && op->b != R3000_SPARE && op->form != R3000_FORM_GTE_LOAD &&
           op->form != R3000_FORM_GTE_STORE && (!is_coprocessors || op->kind == R3000_MFC0);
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

static ps_variable *find_word(ps_pass *pass, uint32_t address)
{
    rt_location location = ps_location(address & ~3U);
    for (ps_variable *word = pass->words; word < pass->words + pass->word_count; word++)
        if (word->location == location)
            return word;
    return NULL;
}

void ps_watch_load(ps *board, const r3000_op *op, uint32_t address, const ps_reading *reading)
{
    ps_pass *pass = &board->pass;
    if (!reading->until) {
        ps_give_up_pass(board);
        return;
    }
    ps_variable *word = find_word(pass, address);
    ps_trend trend = *reading;
    trend.value = 0;
    trend = word ? read(word) : trend;
    if (op->kind != R3000_LW) {
        ps_trend other = read(&pass->registers[op->b]);
        bool is_low_part = !word && (op->kind == R3000_LHU || op->kind == R3000_LBU);
        trend = is_low_part ? shifted(trend, trend.restless & UINT16_MAX) : mixed(&trend, &other);
    }
    write(&pass->registers[op->target], trend);
}

void ps_watch_store(ps *board, const r3000_op *op, uint32_t address)
{
    ps_pass *pass = &board->pass;
    rt_location location = ps_location(address & ~3U);
    ps_variable *word = find_word(pass, address);
    if (location >= PS_AT_IO || (!word && pass->word_count == PS_WATCHED_WORDS) ||
        board->flags[location / R3000_WORD] & (PS_IS_CODE | PS_IN_FLIGHT)) {
        ps_give_up_pass(board);
        return;
    }
    if (!word) {
        word = &pass->words[pass->word_count++];
        *word = (ps_variable){steady, location, .first = ps_word(&board->state.memory[location])};
        pass->has_new_words = true;
    }
    ps_trend trend = read(&pass->registers[op->b]);
    if (op->kind != R3000_SW) {
        ps_trend rest = read(word);
        trend = mixed(&trend, &rest);
    }
    write(word, trend);
}
