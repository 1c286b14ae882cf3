/* What an instruction's results depend on. It is found by experiment, so it needs to know no
 * instruction: run it again with one bit of one input flipped, and see what comes out otherwise. */
#include "analysis/moments.h"

#include <string.h>

typedef struct outcome {
    rt_registers registers;
    uint32_t addresses[RT_MAX_TOUCHES];
    uint8_t stored[RT_MAX_TOUCHES];
} outcome;

typedef struct experiment {
    const rt_cpu *cpu;
    rt_moment moment;
    rt_parts outputs;
    outcome real;
    rt_influence found;
} experiment;

/* In order of precedence. */
typedef enum effect { NO_EFFECT, ON_VALUE, ON_ADDRESS } effect;

/* The only memory there is, is what the moment saw. */
static rt_cell peek(void *context, uint32_t address)
{
    const rt_moment *moment = context;
    rt_cell cell = {.is_ram = true};
    if (address - moment->registers.pc < moment->length)
        cell.value = moment->bytes[address - moment->registers.pc];
    for (unsigned i = 0; i < moment->touch_count; i++)
        if (moment->touches[i].address == address && !moment->touches[i].is_write)
            cell.value = moment->touches[i].value;
    return cell;
}

static outcome run_again(experiment *test)
{
    rt_trace trace = {test->cpu, &test->moment, peek, .registers = test->moment.registers};
    rt_step step;
    rt_trace_step(&trace, test->moment.taken ? RT_FORCE_TAKEN : RT_FORCE_NOT_TAKEN, &step);
    outcome result = {.registers = trace.registers};
    for (unsigned i = 0; i < step.access_count; i++) {
        const rt_access *access = &step.accesses[i];
        result.addresses[i] = access->address;
        result.stored[i] = access->written;
    }
    return result;
}

static effect effect_of_change(experiment *test)
{
    outcome other = run_again(test);
    const outcome *real = &test->real;
    unsigned reads = test->found.value.touches | test->found.address.touches;
    bool differs =
        test->outputs.target && rt_bound_for(&other.registers) != rt_bound_for(&real->registers);
    for (unsigned i = 0; i < test->moment.touch_count; i++) {
        if (reads >> i & 1 && other.addresses[i] != real->addresses[i])
            return ON_ADDRESS;
        differs |= test->outputs.touches >> i & 1 && other.stored[i] != real->stored[i];
    }
    for (unsigned i = 0; i < test->cpu->register_count; i++)
        differs |= test->outputs.registers >> i & 1 &&
                   other.registers.values[i] != real->registers.values[i];
    return differs ? ON_VALUE : NO_EFFECT;
}

/* Which of the experiment's findings a byte belongs to; NULL if it has no effect. */
static rt_parts *try_byte(experiment *test, uint8_t *byte)
{
    effect most = NO_EFFECT;
    for (unsigned bit = 0; bit < 8; bit++) {
        *byte ^= 1U << bit;
        effect seen = effect_of_change(test);
        most = RT_MAX(most, seen);
        *byte ^= 1U << bit;
    }
    return most == ON_ADDRESS ? &test->found.address : most ? &test->found.value : NULL;
}

/* The flags are the registers that share a name. */
static bool is_flag(const rt_cpu *cpu, unsigned index)
{
    for (unsigned i = 0; i < cpu->register_count; i++)
        if (i != index && strcmp(cpu->register_names[i], cpu->register_names[index]) == 0)
            return true;
    return false;
}

/* A register with a name of one letter is a byte. */
static void try_register(experiment *test, unsigned index)
{
    bool is_wide = test->cpu->register_names[index][1] || test->cpu->word_registers >> index & 1;
    unsigned bits = RT_MAX(is_wide ? 16U : 8U, 8U << test->cpu->word_shift);
    uint32_t *value = &test->moment.registers.values[index];
    for (unsigned bit = 0; bit < bits; bit++) {
        *value ^= 1U << bit;
        effect seen = effect_of_change(test);
        *value ^= 1U << bit;
        if (seen == ON_VALUE)
            test->found.value.registers |= rt_register_bit(index);
        else if (seen == ON_ADDRESS && index != test->cpu->stack_register)
            test->found.address.registers |= rt_register_bit(index);
    }
}

/* A byte is an operand if the instruction is still the same one with another value there, as far
 * as its text shows: only its numbers change. */
static bool is_operand(const experiment *test, unsigned index)
{
    char texts[2][RT_INSTRUCTION_TEXT];
    uint8_t bytes[RT_CODE_BYTES];
    memcpy(bytes, test->moment.bytes, sizeof bytes);
    for (unsigned i = 0; i < 2; i++) {
        test->cpu->disassemble(bytes, test->moment.registers.pc, texts[i], sizeof texts[i]);
        bytes[index] ^= 1;
    }
    size_t same = 0;
    while (texts[0][same] && texts[0][same] == texts[1][same])
        same++;
    return texts[0][same] && strchr("0123456789ABCDEF", texts[0][same]) && texts[1][same] &&
           strchr("0123456789ABCDEF", texts[1][same]);
}

rt_influence rt_influence_on(const rt_cpu *cpu, const rt_moment *moment, rt_parts outputs)
{
    experiment test = {.cpu = cpu, .moment = *moment, .outputs = outputs};
    if (moment->is_interrupt) {
        for (unsigned i = 0; i < moment->touch_count && outputs.target; i++)
            test.found.value.touches |= !moment->touches[i].is_write << i;
        return test.found;
    }
    test.real = run_again(&test);
    /* The last first, for an earlier read may be a later one's address. */
    for (unsigned i = moment->touch_count; i--;) {
        rt_touch *touch = &test.moment.touches[i];
        rt_parts *parts = touch->is_write ? NULL : try_byte(&test, &touch->value);
        if (parts)
            parts->touches |= 1U << i;
    }
    for (unsigned i = 1; i < moment->length; i++) {
        rt_parts *parts = is_operand(&test, i) ? try_byte(&test, &test.moment.bytes[i]) : NULL;
        if (parts)
            parts->operands |= 1U << i;
    }
    for (unsigned i = 0; i < cpu->register_count; i++)
        if (!is_flag(cpu, i))
            try_register(&test, i);
    return test.found;
}
