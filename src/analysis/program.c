/* Learning a program's functions and waits. */
#include "analysis/program.h"

#include "machines/marks.h"

enum {
    WAIT_MARKS = RT_MARK_STAY | RT_MARK_STAY_TAKEN | RT_MARK_LEAVE | RT_MARK_LEAVE_TAKEN,
    LONGEST_RETRY_DELAY = 256,
    COMPANION_CYCLES = 24, /* that testing a second condition takes */
};

static uint8_t *mark_at(const rt_program *program, rt_location location)
{
    return rt_mark_at(program->machine, location);
}

static uint32_t edge_at(const rt_program *program, rt_location location)
{
    return rt_map_get(&program->edges, rt_instruction_key(program->machine, location));
}

static void put_edge(rt_program *program, rt_location location, uint32_t edge)
{
    rt_map_put(program->heap, &program->edges, rt_instruction_key(program->machine, location),
               edge);
}

/* Functions */

static uint32_t add_function(rt_program *program, uint64_t key, rt_function function)
{
    uint32_t index = (uint32_t)program->functions.count;
    *RT_PUSH(program->heap, program->functions) = function;
    rt_find_twin(program, index);
    rt_map_put(program->heap, &program->function_at, key, index);
    return index;
}

static const char *routine_name(const rt_program *program, rt_location location)
{
    const rt_machine *machine = program->machine;
    return machine->type->routine_name ? machine->type->routine_name(machine, location) : NULL;
}

uint32_t rt_function_for(rt_program *program, rt_location location)
{
    uint32_t index = rt_map_get(&program->function_at, location);
    if (index != RT_NONE)
        return index;
    const rt_symbol *symbol = rt_symbol_at(program->symbols, location);
    const rt_symbol *owner =
        symbol && symbol->kind == RT_SYMBOL_LOCAL && !rt_is_pageless(symbol->location)
            ? rt_symbol_owner(program->symbols, symbol)
            : NULL;
    index = symbol && !owner ? rt_copied_function(program, location, symbol->name) : RT_NONE;
    if (index != RT_NONE) {
        *RT_PUSH(program->heap, program->copies) = rt_pair(location, index);
        rt_map_put(program->heap, &program->function_at, location, index);
        return index;
    }
    if (!owner)
        return add_function(program, location,
                            (rt_function){location,
                                          symbol ? symbol->name : routine_name(program, location),
                                          routine_name(program, location), .source = -1});
    index = rt_function_for(program, owner->location);
    rt_map_put(program->heap, &program->function_at, location, index);
    return index;
}

/* A list with no pages mixes the labels of them all, so a local one there belongs not to the label
 * before it, but to the function before it in its page. */
static uint32_t function_before(rt_program *program, rt_location location)
{
    uint32_t index = RT_NONE;
    if (rt_map_get(&program->unowned, location) != RT_NONE)
        return index;
    const rt_machine *machine = program->machine;
    const rt_function *functions = program->functions.items;
    uint32_t bank = machine->type->place_of(machine, location).bank;
    rt_location nearest = 0;
    for (uint32_t i = 0; i < program->functions.count; i++) {
        rt_location entry;
        for (size_t nth = 0; (entry = rt_nth_entry(program, i, nth)) != RT_NOWHERE; nth++) {
            if (functions[i].source < 0 && entry < location &&
                (index == RT_NONE || entry > nearest) &&
                machine->type->place_of(machine, entry).bank == bank) {
                index = i;
                nearest = entry;
            }
        }
    }
    if (index == RT_NONE)
        rt_map_put(program->heap, &program->unowned, location, 0);
    else
        rt_map_put(program->heap, &program->function_at, location, index);
    return index;
}

uint32_t rt_known_function(rt_program *program, rt_location location)
{
    uint32_t index = rt_map_get(&program->function_at, location);
    if (RT_LIKELY(index != RT_NONE))
        return index;
    const rt_symbol *symbol = rt_symbol_at(program->symbols, location);
    if (symbol && symbol->kind == RT_SYMBOL_LOCAL && rt_is_pageless(symbol->location))
        return function_before(program, location);
    if (symbol ? symbol->kind != RT_SYMBOL_CONSTANT && symbol->kind != RT_SYMBOL_PLAIN
               : routine_name(program, location) != NULL)
        return rt_function_for(program, location);
    return RT_NONE;
}

uint32_t rt_interrupt_function(rt_program *program, rt_location vector, unsigned source)
{
    uint64_t key = rt_pair(source + 1, 0);
    uint32_t index = rt_map_get(&program->function_at, key);
    if (index != RT_NONE)
        return index;
    return add_function(program, key, (rt_function){vector, .source = (int)source});
}

/* Within a routine, a jump is relative or has a condition, or its target has been run into. */
static bool is_tail_call(const rt_program *program, const rt_instruction *jump)
{
    enum { RELATIVE_JUMP_BYTES = 2 };
    return rt_takes_long_jumps(program->symbols, jump->target) && !jump->conditional &&
           jump->next - jump->location > RELATIVE_JUMP_BYTES &&
           !(program->machine->observer->marks[jump->target] & RT_MARK_SEEN);
}

static void mark_entries(rt_program *program, const rt_instruction *instruction, uint32_t function)
{
    /* A vector that is only a jump leads to a function, though its label does not say so. */
    if (instruction->flow == RT_FLOW_JUMP && !instruction->conditional &&
        program->functions.items[function].entry == instruction->location &&
        !rt_symbol_at(program->symbols, instruction->location) &&
        (rt_is_plain_label(program->symbols, instruction->target) ||
         rt_known_function(program, instruction->target) != RT_NONE)) {
        program->functions.items[function].only_jumps = true;
        rt_function_for(program, instruction->target);
    }
    if (instruction->flow == RT_FLOW_JUMP) {
        uint32_t target = is_tail_call(program, instruction)
                              ? rt_function_for(program, instruction->target)
                              : rt_known_function(program, instruction->target);
        if (target != RT_NONE && target != function)
            *mark_at(program, instruction->location) |= RT_MARK_JUMP;
    }
    bool may_run_on = instruction->conditional || instruction->flow == RT_FLOW_NEXT ||
                      instruction->flow == RT_FLOW_CALL || instruction->flow == RT_FLOW_HALT;
    const rt_symbol *next = may_run_on ? rt_symbol_at(program->symbols, instruction->next) : NULL;
    if (next && next->kind == RT_SYMBOL_LABEL)
        *mark_at(program, instruction->next) |= RT_MARK_ENTER;
}

/* Waits */

static uint32_t add_site(rt_program *program, rt_site site)
{
    uint32_t index = (uint32_t)program->sites.count;
    *RT_PUSH(program->heap, program->sites) = site;
    return index;
}

static uint32_t add_plain_site(rt_program *program, rt_site_kind kind, rt_location location)
{
    rt_loop loop = {
        .inputs = RT_INPUT_HANDLER, .polled = RT_NOWHERE, .lowest = location, .highest = location};
    return add_site(program, (rt_site){kind, location, loop, .may_end_frames = true});
}

uint32_t rt_halt_site(rt_program *program, rt_location location)
{
    uint32_t edge = edge_at(program, location);
    if (edge != RT_NONE)
        return edge / 2;
    uint32_t site = add_plain_site(program, RT_SITE_HALT, location);
    put_edge(program, location, site * 2);
    return site;
}

void rt_declare_wait(rt_program *program)
{
    program->declared = rt_location_now(program->machine, program->declared);
    program->declared_site = add_plain_site(program, RT_SITE_DECLARED, program->declared);
    *mark_at(program, program->declared) |= RT_MARK_ENTER;
}

/* The inner wait's site becomes that of both, and getting past its gate no longer ends it. */
static uint32_t absorb(rt_program *program, const rt_loop *outer)
{
    uint32_t site = edge_at(program, outer->inner) / 2;
    rt_loop *loop = &program->sites.items[site].loop;
    loop->lowest = RT_MIN(loop->lowest, outer->lowest);
    loop->highest = RT_MAX(loop->highest, outer->highest);
    loop->pass_cycles = outer->pass_cycles;
    if (loop->inputs != RT_INPUT_LINE) {
        loop->inputs = outer->inputs;
        loop->polled = outer->polled;
        loop->polled_address = outer->polled_address;
        program->sites.items[site].may_end_frames = true;
    }
    *mark_at(program, outer->inner) &= ~RT_MARK_GUARD;
    program->learnt_late = true;
    return site;
}

static void add_loop(rt_program *program, rt_location gate, bool taken, const rt_loop *loop)
{
    /* A flag that follows the beam is polled for video memory far more often than for the frame.
     * Such a wait has to show that it is long. */
    bool may_end_frames = !loop->inputs || loop->inputs & ~(RT_INPUT_STATUS | RT_INPUT_DEVICE);
    uint32_t site = loop->inner != RT_NOWHERE && !loop->has_companion
                        ? absorb(program, loop)
                        : add_site(program, (rt_site){RT_SITE_LOOP, gate, *loop,
                                                      .may_end_frames = may_end_frames});
    if (loop->polled != RT_NOWHERE)
        rt_bind_address(program->symbols, loop->polled, loop->polled_address);
    *mark_at(program, gate) |= rt_mark_stay(taken);
    put_edge(program, gate, site * 2);
    for (unsigned i = 0; i < loop->exit_count; i++) {
        const rt_exit *exit = &loop->exits[i];
        *mark_at(program, exit->location) &= ~RT_MARK_GUARD;
        *mark_at(program, exit->location) |= rt_mark_leave(exit->taken);
        put_edge(program, exit->location, site * 2 + !exit->on_input);
    }
    for (unsigned i = 0; i < loop->halt_count; i++) {
        *mark_at(program, loop->halts[i]) |= RT_MARK_LOOP_HALT;
        put_edge(program, loop->halts[i], site * 2);
    }
}

static bool may_be_frame_wait(const rt_program *program, rt_location location)
{
    uint32_t edge = edge_at(program, location);
    return edge == RT_NONE || program->sites.items[edge / 2].may_end_frames;
}

static void add_guard(rt_program *program, rt_location location, bool waits_if_taken)
{
    uint32_t site =
        add_site(program, (rt_site){RT_SITE_GUARD, location, .waits_if_taken = waits_if_taken,
                                    .known_from = program->machine->type->now(program->machine)});
    *mark_at(program, location) |= RT_MARK_GUARD;
    put_edge(program, location, site * 2);
}

static void put_off(rt_retry *retry, uint32_t field)
{
    retry->field = field + retry->delay;
    retry->delay = RT_MIN(retry->delay * 2, LONGEST_RETRY_DELAY);
}

static void retry_later(rt_program *program, rt_location location, const rt_loop *loop,
                        uint32_t field)
{
    uint32_t index = rt_map_get(&program->retry_at, location);
    if (index == RT_NONE) {
        index = (uint32_t)program->retries.count;
        *RT_PUSH(program->heap, program->retries) = (rt_retry){.location = location, .delay = 1};
        rt_map_put(program->heap, &program->retry_at, location, index);
    }
    rt_retry *retry = &program->retries.items[index];
    retry->is_costly = loop->is_long;
    retry->polled_address = loop->polled_address;
    put_off(retry, field);
}

/* The branch that ran just before a new wait may be its guard, which could not be seen then. */
static void retry_last_fork(rt_program *program, rt_location gate, uint32_t field)
{
    rt_location fork = program->last_fork;
    if (fork != RT_NOWHERE && edge_at(program, fork) == RT_NONE &&
        may_be_frame_wait(program, gate) && rt_map_get(&program->retry_at, fork) == RT_NONE)
        retry_later(program, fork, &(rt_loop){0}, field);
}

static uint8_t input_at(const rt_program *program, uint32_t address)
{
    rt_trace trace;
    program->machine->type->trace(program->machine, &trace);
    return trace.peek(trace.machine, address).input;
}

bool rt_handler_writes(const rt_program *program, uint32_t address)
{
    return input_at(program, address) == RT_INPUT_HANDLER;
}

/* Whether a loop that seems to wait for a handler can be ended by a device. If it reads the blank's
 * count too, that is its timeout. */
static bool is_for_device(const rt_trace *trace, const rt_loop *loop)
{
    if (!(loop->inputs & RT_INPUT_HANDLER) || loop->polled == RT_NOWHERE)
        return false;
    for (const rt_exit *exit = loop->exits; exit < loop->exits + loop->exit_count; exit++)
        if (exit->on_input && trace->peek(trace->machine, exit->address).input == RT_INPUT_DEVICE)
            return true;
    return loop->inputs & RT_INPUT_DEVICE;
}

/* A loop may have been found before any handler had written what it polls. */
static void find_device_waits(rt_program *program)
{
    rt_trace trace;
    program->machine->type->trace(program->machine, &trace);
    for (size_t i = 0; i < program->sites.count; i++) {
        rt_site *site = &program->sites.items[i];
        if (site->kind != RT_SITE_LOOP || !is_for_device(&trace, &site->loop))
            continue;
        site->loop.inputs = RT_INPUT_DEVICE;
        site->may_end_frames = false;
        program->learnt_late = true;
    }
}

void rt_renew_probes(rt_program *program, uint32_t field)
{
    if (program->machine->type->has_device_handlers)
        find_device_waits(program);
    for (size_t i = 0; i < program->retries.count; i++) {
        rt_retry *retry = &program->retries.items[i];
        if (retry->field != field)
            continue;
        if (retry->is_costly && !input_at(program, retry->polled_address))
            put_off(retry, field);
        else
            *mark_at(program, retry->location) &= ~RT_MARK_SEEN;
    }
}

static bool follows_beam(const rt_loop *loop)
{
    return loop->inputs == RT_INPUT_LINE || loop->inputs == RT_INPUT_STATUS;
}

static rt_verdict probe_way(const rt_program *program, const rt_trace *trace, bool taken,
                            rt_loop *loop)
{
    rt_verdict verdict = rt_probe(trace, program->machine->observer->marks, taken, loop);
    if ((verdict != RT_WAIT && verdict != RT_WAIT_IF_WRITTEN) || loop->inner == RT_NOWHERE)
        return verdict;
    const rt_loop *inner = &program->sites.items[edge_at(program, loop->inner) / 2].loop;
    if (!loop->has_companion)
        return verdict == RT_WAIT && !follows_beam(inner) ? RT_NOT_A_WAIT : verdict;
    if (loop->polled != RT_NOWHERE && !input_at(program, loop->polled_address))
        verdict = RT_WAIT_IF_WRITTEN;
    /* One of the two is for a device, and the loop does nothing else. */
    bool is_pair =
        verdict == RT_WAIT_IF_WRITTEN
            ? inner->inputs != RT_INPUT_DEVICE && program->machine->type->has_device_handlers
            : (inner->inputs == RT_INPUT_DEVICE) != (loop->inputs == RT_INPUT_DEVICE);
    return is_pair && loop->pass_cycles <= inner->pass_cycles + COMPANION_CYCLES ? verdict
                                                                                 : loop->otherwise;
}

static void probe_branch(rt_program *program, const rt_instruction *branch, uint32_t field)
{
    rt_trace trace;
    program->machine->type->trace(program->machine, &trace);
    bool is_retry = rt_map_get(&program->retry_at, branch->location) != RT_NONE;
    bool goes_back = branch->flow == RT_FLOW_JUMP && branch->target <= branch->location;
    unsigned ways_to_wait = 0;
    bool waits_if_taken = false;
    rt_location reached = RT_NOWHERE;
    rt_location neared = RT_NOWHERE;
    for (unsigned way = 0; way < (branch->conditional ? 2U : 1U); way++) {
        bool taken = goes_back != (way == 1);
        rt_loop loop;
        rt_loop other;
        rt_verdict verdict = probe_way(program, &trace, taken, &loop);
        if (verdict == RT_WAIT) {
            /* If both ways come round, the longer one is the work that the wait is for. */
            bool is_other = !way && branch->conditional && loop.inputs & RT_INPUT_LINE &&
                            probe_way(program, &trace, !taken, &other) == RT_WAIT &&
                            other.pass_cycles < loop.pass_cycles &&
                            (loop.inner == RT_NOWHERE || other.inputs == loop.inputs);
            if (program->machine->type->has_device_handlers && is_for_device(&trace, &loop))
                loop.inputs = RT_INPUT_DEVICE;
            add_loop(program, branch->location, taken != is_other, is_other ? &other : &loop);
            program->learnt_late |= is_retry;
            retry_last_fork(program, branch->location, field);
            return;
        }
        if (verdict == RT_WAIT_IF_WRITTEN) {
            retry_later(program, branch->location, &loop, field);
            return;
        }
        if (verdict == RT_LEADS_TO_WAIT && may_be_frame_wait(program, loop.next_wait)) {
            ways_to_wait++;
            waits_if_taken = taken;
            reached = loop.next_wait;
        }
        if (verdict == RT_NEARS_WAIT)
            neared = loop.next_wait;
    }
    /* A branch back to a wait closes a loop; it does not choose whether to wait. */
    if (branch->conditional && ways_to_wait == 1 && neared != reached &&
        !(goes_back && waits_if_taken))
        add_guard(program, branch->location, waits_if_taken);
}

/* Gives the pageless names at the instruction's address to its page. */
static void bind_names(rt_program *program, rt_location location)
{
    rt_trace trace;
    program->machine->type->trace(program->machine, &trace);
    uint32_t address = trace.registers.pc;
    rt_bind_address(program->symbols, location, address);
    /* Every page is assembled for where programs start. If the first moves away, a label there is
     * likely to be another's. */
    rt_function *root = program->functions.items;
    const rt_symbol *label = rt_symbol_at(program->symbols, root->entry);
    if (label && rt_is_pageless(label->location) &&
        rt_page_has_moved(program->symbols, root->entry, location))
        root->name = RT_START_NAME;
    if (program->declared == RT_PAGELESS + address && trace.peek(trace.machine, address).is_ram) {
        program->declared = location;
        program->learnt_late = true;
    }
}

void rt_learn_instruction(rt_program *program, const rt_instruction *instruction, uint32_t function,
                          uint32_t field)
{
    if (program->symbols->has_pages)
        bind_names(program, instruction->location);
    mark_entries(program, instruction, function);
    bool loops = instruction->flow == RT_FLOW_JUMP && instruction->target <= instruction->location;
    if ((instruction->conditional || loops) &&
        !(*mark_at(program, instruction->location) & WAIT_MARKS))
        probe_branch(program, instruction, field);
    if (instruction->conditional)
        program->last_fork = loops ? RT_NOWHERE : instruction->location;
}
