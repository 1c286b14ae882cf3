/* Telling a wait from other loops. */
#include "analysis/probe.h"

enum {
    OWN_STEPS = 256,  /* in a pass, in the loop's own function */
    ALL_STEPS = 1024, /* with its helpers: enough for a 32-bit multiply */
    /* A loop that does more than this is a main loop, if it halts or reads the pad. */
    HALTING_STEPS = 32,
    PLAYER_OWN_STEPS = 32,
    PLAYER_STEPS = 192,
    BARE_STEPS = 8, /* but one with so few of its own is a wait, however long the keys' scan */
    ENDLESS_STEPS = 16,
    GUARD_STEPS = 16,
    NEAR_STEPS = 24, /* so that two ways to one wait, of much the same length, both see it */
    DETOUR_STEPS = 16,
    PARTS_STEPS = 16,
    COMPANION_STEPS = 6, /* from one gate to the other */
    PASSES = 4,
    KEPT_WORDS = 8, /* that it may change, off the stack and the pad apart: a seed and a count */
    MOST_BRANCHES = 16,
    STACK_BELOW = 64, /* words this near the stack pointer are not shared with handlers */
    STACK_ABOVE = 32,
};

/* What a value is made from: RT_INPUT_ bits, and these. */
enum { OUTSIDE = 0x1F, FROM_MEMORY = 0x20, VARYING = 0x40, OWN_READ = 0x80 };

typedef struct taint {
    uint8_t from;
    uint32_t address; /* of one of its inputs */
} taint;

/* One line of execution through the loop. */
typedef struct walk {
    rt_trace trace;
    taint registers[RT_MAX_REGISTERS];
    taint stores[RT_MAX_STORES];
    uint32_t stored; /* a bit for each store made in this pass */
    taint helpers;   /* the steady conditions that helpers branched on */
    uint32_t return_address;
    bool in_helper;
    unsigned inner_steps; /* as it passed the gate of another wait, or 0 */
    unsigned own_steps, steps, kept_words;
} walk;

typedef struct probe {
    const uint8_t *marks;
    uint32_t gate, stack, stack_end;
    unsigned word_shift;
    rt_loop *loop;
    bool exploring; /* the last pass: each branch is tried the other way too */
    bool spinning;  /* the gate has needed no holding */
    bool branches_vary, stores, halts;
    rt_location next_wait; /* the first that the branch leads straight to */
    unsigned steps_to_wait;
    taint exits;
    unsigned pass_steps; /* of the pass before */
    unsigned branch_count;
    uint32_t branches[MOST_BRANCHES];
} probe;

static void mix(taint *into, taint other)
{
    if ((other.from & OUTSIDE) > (into->from & OUTSIDE) || !(into->from & ~VARYING))
        into->address = other.address;
    into->from |= other.from;
}

static taint taint_of(const walk *path, rt_register_set registers)
{
    taint all = {0, 0};
    for (; registers; registers &= registers - 1)
        mix(&all, path->registers[rt_lowest_bit(registers)]);
    return all;
}

static bool is_steady_input(taint condition)
{
    return condition.from && !(condition.from & VARYING);
}

static bool is_on_stack(const probe *test, const rt_access *access)
{
    return access->cell.is_ram && access->address < test->stack_end &&
           access->address - (test->stack - (STACK_BELOW << test->word_shift)) <
               (uint32_t)(STACK_BELOW + STACK_ABOVE) << test->word_shift;
}

static taint taint_of_read(const probe *test, const walk *path, const rt_access *access)
{
    bool is_stored = access->store < RT_MAX_STORES;
    taint result = is_stored ? path->stores[access->store] : (taint){0, 0};
    bool on_stack = is_on_stack(test, access);
    if (is_stored && (on_stack || path->stored >> access->store & 1))
        return result;
    uint8_t from = on_stack ? 0 : access->cell.input;
    if (!from && access->cell.is_ram)
        from = FROM_MEMORY | (on_stack || path->in_helper ? 0 : OWN_READ);
    mix(&result, (taint){from, access->address});
    return result;
}

/* A flag may be kept in an instruction's own operand, for a handler to rewrite. */
static taint taint_of_operand(const probe *test, const walk *path, const rt_step *step)
{
    const rt_trace *trace = &path->trace;
    taint operand = {0, 0};
    if (test->word_shift || !step->code.is_ram || step->flow != RT_FLOW_NEXT || step->access_count)
        return operand;
    for (uint32_t at = step->address + 1; at < step->next_address; at++)
        if (trace->peek(trace->machine, at).input == RT_INPUT_HANDLER)
            mix(&operand, (taint){RT_INPUT_HANDLER, at});
    return operand;
}

/* Carries taint through a step. False if the step does something that no wait does. */
static bool follow(probe *test, walk *path, const rt_step *step)
{
    taint pointer = taint_of(path, step->pointers);
    taint data = taint_of(path, step->flow == RT_FLOW_NEXT ? step->reads : 0);
    if (step->writes)
        mix(&data, taint_of_operand(test, path, step));
    for (unsigned i = 0; i < step->access_count; i++) {
        const rt_access *access = &step->accesses[i];
        if (access->is_pointer) {
            mix(&pointer, taint_of_read(test, path, access));
        } else if (!access->is_write) {
            /* What a pointer was made from does not make what it points at an input. */
            data.from |= pointer.from & VARYING;
            mix(&data, taint_of_read(test, path, access));
        } else if (pointer.from & VARYING || (!access->cell.is_ram && !access->cell.is_signal &&
                                              access->cell.input != RT_INPUT_PLAYER)) {
            return false;
        } else if (access->store < RT_MAX_STORES) {
            bool is_new = !(path->stored >> access->store & 1) && !is_on_stack(test, access);
            if (is_new && !(data.from & RT_INPUT_PLAYER) && ++path->kept_words > KEPT_WORDS)
                return false;
            path->stores[access->store] = data;
            path->stored |= 1U << access->store;
            test->stores = true;
        }
    }
    for (rt_register_set left = step->writes; left; left &= left - 1)
        path->registers[rt_lowest_bit(left)] = data;
    return true;
}

static void note_own_step(probe *test, const rt_step *step)
{
    rt_loop *loop = test->loop;
    loop->lowest = RT_MIN(loop->lowest, step->code.location);
    loop->highest = RT_MAX(loop->highest, step->code.location);
    if (step->flow == RT_FLOW_HALT && test->exploring && loop->halt_count < RT_MAX_HALTS)
        loop->halts[loop->halt_count++] = step->code.location;
}

/* A line's number may be read in two parts, and one loop may wait for two things. Each has its own
 * branch. */
static bool may_absorb(probe *test, walk *path, const rt_step *other)
{
    bool is_same = test->loop->inner == RT_NOWHERE || test->loop->inner == other->code.location;
    test->loop->inner = other->code.location;
    path->inner_steps = path->steps;
    return is_same && !path->in_helper &&
           !(test->marks[other->code.location] & rt_mark_stay(other->taken));
}

static bool take_step(probe *test, walk *path, rt_force force, rt_step *step)
{
    if (++path->steps > ALL_STEPS || (!path->in_helper && ++path->own_steps > OWN_STEPS) ||
        !rt_trace_step(&path->trace, force, step) || !follow(test, path, step))
        return false;
    bool is_other_gate = step->address != test->gate &&
                         test->marks[step->code.location] & (RT_MARK_STAY | RT_MARK_STAY_TAKEN);
    if ((is_other_gate || step->flow == RT_FLOW_HALT) && path->steps <= NEAR_STEPS &&
        test->next_wait == RT_NOWHERE && !test->exploring) {
        test->next_wait = step->code.location;
        test->steps_to_wait = path->steps;
    }
    /* A loop that holds another wait is not itself one, unless the two share out one condition. */
    if (is_other_gate && !may_absorb(test, path, step))
        return false;
    if (path->inner_steps && path->steps > RT_MAX(PARTS_STEPS, path->inner_steps + COMPANION_STEPS))
        return false;
    test->halts |= step->flow == RT_FLOW_HALT;
    if (path->in_helper) {
        path->in_helper = path->trace.registers.pc != path->return_address;
        return true;
    }
    if (step->flow == RT_FLOW_COMPUTED_JUMP || (step->flow == RT_FLOW_RETURN && step->taken))
        return false;
    path->in_helper = step->flow == RT_FLOW_CALL && step->taken;
    path->return_address = step->next_address;
    return true;
}

static bool is_new_branch(probe *test, uint32_t address)
{
    for (unsigned i = 0; i < test->branch_count; i++)
        if (test->branches[i] == address)
            return false;
    if (test->branch_count == MOST_BRANCHES)
        return false;
    test->branches[test->branch_count++] = address;
    return true;
}

static bool add_exit(probe *test, rt_location location, bool taken, taint condition)
{
    rt_loop *loop = test->loop;
    if (loop->exit_count == RT_MAX_EXITS)
        return false;
    bool on_input = is_steady_input(condition);
    loop->exits[loop->exit_count++] = (rt_exit){location, taken, on_input, condition.address};
    if (on_input)
        mix(&test->exits, condition);
    return true;
}

/* A branch's condition or, where that is only what a helper chose to return, the helper's. */
static taint condition_of(const walk *path, const rt_step *step)
{
    taint condition = taint_of(path, step->reads);
    return condition.from & (OUTSIDE | VARYING | OWN_READ) || !path->helpers.from ? condition
                                                                                  : path->helpers;
}

static bool comes_round(probe *test, walk *path, uint32_t flipped);

static bool comes_round_flipped(probe *test, walk *path, const rt_step *branch)
{
    rt_step step;
    return take_step(test, path, branch->taken ? RT_FORCE_NOT_TAKEN : RT_FORCE_TAKEN, &step) &&
           comes_round(test, path, branch->address);
}

/* Sends a branch of the loop the other way. If that does not come round, it is an exit; if it does,
 * the branches along that way are the loop's too. */
static bool explore(probe *test, walk before, const rt_step *branch, taint condition)
{
    walk scout = before;
    rt_loop unkept = *test->loop;
    probe trial = *test;
    trial.loop = &unkept;
    trial.exploring = false;
    /* Real work that an input sets off is outside the wait, though it comes back to it. */
    if (comes_round_flipped(&trial, &scout, branch) &&
        (!is_steady_input(condition) || scout.steps <= test->pass_steps + DETOUR_STEPS))
        return comes_round_flipped(test, &before, branch);
    /* A branch that leads back to itself is a loop within this one: a wait, if it is an input's. */
    if (scout.trace.registers.pc == branch->address)
        return !is_steady_input(condition);
    return add_exit(test, branch->code.location, !branch->taken, condition);
}

/* Runs on to the gate. Reaching `flipped` first is a failure. */
static bool comes_round(probe *test, walk *path, uint32_t flipped)
{
    while (path->trace.registers.pc != test->gate || path->in_helper) {
        rt_step step;
        bool is_own = !path->in_helper;
        walk before;
        if (test->exploring && is_own)
            before = *path;
        if (path->trace.registers.pc == flipped || !take_step(test, path, RT_UNFORCED, &step))
            return false;
        test->loop->pass_cycles += test->exploring ? step.cycles : 0;
        if (is_own)
            note_own_step(test, &step);
        if (!step.conditional)
            continue;
        taint condition = is_own ? condition_of(path, &step) : taint_of(path, step.reads);
        test->branches_vary |= (condition.from & VARYING) != 0;
        if (!is_own && is_steady_input(condition))
            mix(&path->helpers, condition);
        if (step.code.location == test->loop->inner)
            continue;
        if (is_own && test->exploring && is_new_branch(test, step.address) &&
            !explore(test, before, &step, condition))
            return false;
    }
    return rt_trace_stack(&path->trace) == test->stack;
}

/* Marks what has changed since the last pass ended. */
static void note_changes(walk *path, const rt_trace *last)
{
    const rt_trace *trace = &path->trace;
    for (unsigned i = 0; i < trace->cpu->register_count; i++)
        if (trace->registers.values[i] != last->registers.values[i])
            path->registers[i].from |= VARYING;
    for (unsigned i = 0; i < trace->store_count; i++)
        if (i >= last->store_count || trace->store_values[i] != last->store_values[i])
            path->stores[i].from |= VARYING;
}

/* Whether the gate reads an input, or is stuck for want of something that only a handler can do. */
static bool may_be_waiting(const probe *test, const walk *path, const rt_step *gate)
{
    return !gate->conditional || condition_of(path, gate).from & OUTSIDE ||
           (test->spinning && !test->branches_vary && !(test->halts && test->stores));
}

/* Leaves `gate` as the step at the gate, and `path` at the gate again. */
static bool run_passes(probe *test, walk *path, rt_force force, rt_step *gate)
{
    uint32_t target = 0;
    for (unsigned pass = 0; pass < PASSES; pass++) {
        rt_trace last = path->trace;
        test->exploring = pass == PASSES - 1 && may_be_waiting(test, path, gate);
        path->own_steps = path->steps = path->inner_steps = path->kept_words = path->stored = 0;
        path->helpers = (taint){0, 0};
        if (!take_step(test, path, force, gate))
            return false;
        /* A jump that is rewritten for each use is a return. */
        bool has_moved = pass && path->trace.registers.pc != target;
        target = path->trace.registers.pc;
        if (has_moved || !comes_round(test, path, test->gate))
            return false;
        test->pass_steps = path->steps;
        test->spinning &= gate->would_take == gate->taken;
        if (pass)
            note_changes(path, &last);
        if (taint_of(path, gate->reads).from & VARYING)
            return false;
    }
    note_own_step(test, gate);
    test->loop->pass_cycles += gate->cycles;
    return true;
}

static rt_verdict judge_gate(probe *test, const walk *path, const rt_step *gate)
{
    rt_loop *loop = test->loop;
    taint condition = condition_of(path, gate);
    if (condition.from) {
        loop->polled_address = condition.address;
        loop->polled = path->trace.peek(path->trace.machine, condition.address).location;
    }
    loop->is_long = path->steps > HALTING_STEPS;
    if (!test->exploring || !may_be_waiting(test, path, gate))
        return condition.from ? RT_WAIT_IF_WRITTEN : RT_NOT_A_WAIT;
    /* If nothing else can end it, only a handler can; and where nothing counts, it can by any of
     * the loop's exits. */
    for (unsigned i = 0; !condition.from && !test->branches_vary && i < loop->exit_count; i++)
        loop->exits[i].on_input = true;
    condition.from = condition.from & OUTSIDE ? condition.from : RT_INPUT_HANDLER;
    if (!add_exit(test, gate->code.location, !gate->taken, condition))
        return RT_NOT_A_WAIT;
    loop->inputs = test->exits.from & OUTSIDE;
    bool is_main_loop = test->halts && loop->is_long;
    if (loop->inputs & RT_INPUT_PLAYER)
        is_main_loop = test->halts || path->own_steps > PLAYER_OWN_STEPS ||
                       (path->steps > PLAYER_STEPS && path->own_steps > BARE_STEPS);
    return is_main_loop ? RT_NOT_A_WAIT : RT_WAIT;
}

static bool is_second_part(const probe *test, const walk *path, const rt_step *gate)
{
    return gate->conditional && !test->halts && path->steps <= PARTS_STEPS &&
           (condition_of(path, gate).from & OUTSIDE) == RT_INPUT_LINE;
}

static bool is_companion(const probe *test, const walk *path, const rt_step *gate)
{
    return gate->conditional && !test->halts && path->steps <= path->inner_steps + COMPANION_STEPS;
}

rt_verdict rt_probe(const rt_trace *trace, const uint8_t *marks, bool taken, rt_loop *loop)
{
    walk path = {.trace = *trace};
    probe test = {.marks = marks,
                  .gate = trace->registers.pc,
                  .stack = rt_trace_stack(trace),
                  .stack_end = trace->cpu->stack_end,
                  .word_shift = trace->cpu->word_shift,
                  .loop = loop,
                  .next_wait = RT_NOWHERE,
                  .spinning = true};
    rt_step gate;
    *loop = (rt_loop){.polled = RT_NOWHERE, .lowest = RT_NOWHERE, .inner = RT_NOWHERE};
    bool comes_back = run_passes(&test, &path, taken ? RT_FORCE_TAKEN : RT_FORCE_NOT_TAKEN, &gate);
    if (comes_back && loop->inner != RT_NOWHERE && !is_second_part(&test, &path, &gate)) {
        uint8_t from = condition_of(&path, &gate).from;
        comes_back = loop->has_companion =
            is_companion(&test, &path, &gate) && from && !(from & RT_INPUT_PLAYER);
    }
    loop->next_wait = test.next_wait;
    loop->otherwise = test.next_wait == RT_NOWHERE        ? RT_NOT_A_WAIT
                      : test.steps_to_wait <= GUARD_STEPS ? RT_LEADS_TO_WAIT
                                                          : RT_NEARS_WAIT;
    if (!comes_back)
        return loop->otherwise;
    if (gate.conditional)
        return judge_gate(&test, &path, &gate);
    bool is_empty = path.steps <= ENDLESS_STEPS && !(test.halts && test.stores);
    return is_empty && !loop->exit_count ? RT_WAIT : RT_NOT_A_WAIT;
}
