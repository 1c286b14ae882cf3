/* Following a wild jump's target back, through registers and memory.
 *
 * A lead asks where some of a moment's inputs came from. Each byte of memory on the way is a link,
 * and the store that wrote it is a new lead. The latest lead is always taken first. */
#include "analysis/history.h"

enum {
    MOST_LINKS = 16,
    MOST_LEADS = 600,
    REGISTER_FIELDS = 4, /* that a register is followed back for */
};

typedef struct lead {
    rt_cursor at;
    rt_parts inputs;
    rt_link_role role;
    uint32_t parent; /* the link that it explains, or RT_NONE */
} lead;

typedef struct clue {
    rt_link link;
    rt_touch byte; /* its first */
    rt_cursor reader, writer;
} clue;

typedef struct trail {
    rt_history *history;
    const rt_cpu *cpu;
    RT_ARRAY(lead) leads;
    RT_ARRAY(clue) clues;
    bool is_cut_short;
} trail;

/* Two leads to the same inputs of one moment are one. */
static void add_lead(trail *on, const rt_cursor *at, rt_parts inputs, rt_link_role role,
                     uint32_t parent)
{
    for (lead *old = on->leads.items; old < on->leads.items + on->leads.count; old++) {
        if (rt_time_of(&old->at) == rt_time_of(at) && old->role == role) {
            old->inputs.registers |= inputs.registers;
            old->inputs.touches |= inputs.touches;
            old->inputs.operands |= inputs.operands;
            return;
        }
    }
    if (inputs.registers || inputs.touches || inputs.operands)
        *RT_PUSH(on->history->heap, on->leads) = (lead){*at, inputs, role, parent};
}

/* Makes one link of the bytes of a word. */
static bool joins(const rt_cpu *cpu, clue *old, const clue *new)
{
    bool is_written = new->link.origin <= RT_ORIGIN_CHANGED;
    if (old->link.origin != new->link.origin || old->link.role != new->link.role)
        return false;
    bool is_same_store = !is_written || rt_time_of(&old->writer) == rt_time_of(&new->writer);
    if (is_same_store && new->byte.location - old->byte.location < old->link.bytes)
        return true;
    bool is_above = new->byte.location == old->byte.location + old->link.bytes;
    if (is_same_store && old->link.bytes < RT_MAX(2, 1U << cpu->word_shift) &&
        old->link.parent == new->link.parent &&
        (is_above || new->byte.location + 1 == old->byte.location)) {
        old->link.value = is_above != cpu->is_big_endian
                              ? new->link.value << 8 * old->link.bytes | old->link.value
                              : old->link.value << 8 | new->link.value;
        old->link.bytes++;
        old->byte = is_above ? old->byte : new->byte;
        return true;
    }
    return false;
}

/* Whether the same instructions are at work again, on an earlier round. */
static bool recurs(const clue *old, const clue *new)
{
    bool is_written = new->link.origin <= RT_ORIGIN_CHANGED;
    bool is_other_read = rt_time_of(&old->reader) != rt_time_of(&new->reader);
    return is_other_read && old->link.origin == new->link.origin &&
           old->link.role == new->link.role &&
           old->reader.moment.location == new->reader.moment.location &&
           (!is_written || old->writer.moment.location == new->writer.moment.location);
}

/* The link that stands for it, or RT_NONE if there is no room. */
static uint32_t add_clue(trail *on, const clue *new)
{
    for (uint32_t i = 0; i < on->clues.count; i++)
        if (joins(on->history->measured->run->machine->type->cpu, &on->clues.items[i], new))
            return i;
    for (uint32_t i = 0; i < on->clues.count; i++) {
        if (recurs(&on->clues.items[i], new)) {
            on->clues.items[i].link.recurs = true;
            return i;
        }
    }
    on->is_cut_short |= on->clues.count == MOST_LINKS;
    if (on->clues.count == MOST_LINKS)
        return RT_NONE;
    *RT_PUSH(on->history->heap, on->clues) = *new;
    return (uint32_t)on->clues.count - 1;
}

static void add_influence(trail *on, const rt_cursor *at, rt_parts outputs, rt_link_role role,
                          uint32_t parent)
{
    rt_influence from = rt_influence_on(on->cpu, &at->moment, outputs);
    add_lead(on, at, from.value, role, parent);
    add_lead(on, at, from.address, RT_LINK_ADDRESS, parent);
}

/* Returns the byte's link. A register that is only saved and restored makes none. */
static uint32_t follow_byte(trail *on, const lead *from, rt_touch byte)
{
    clue new = {
        .link = {.parent = from->parent, .role = from->role, .bytes = 1, .value = byte.value},
        .byte = byte,
        .reader = from->at,
        .writer = from->at};
    new.link.origin = byte.is_ram
                          ? rt_find_writer(on->history, &new.writer, byte.location, byte.value)
                          : RT_ORIGIN_NOT_RAM;
    /* Bytes that have lain there for long, and never were other code, were only loaded. */
    if (from->role == RT_LINK_CODE && new.link.origin != RT_ORIGIN_WRITTEN &&
        !rt_is_modified(on->history, &from->at.moment, 0))
        return RT_NONE;
    if (new.link.origin > RT_ORIGIN_CHANGED)
        return add_clue(on, &new);
    bool is_saved = from->at.moment.saves && new.writer.moment.saves;
    uint32_t link = is_saved ? from->parent : add_clue(on, &new);
    rt_parts stored = {.touches = 1U << rt_store_to(&new.writer.moment, byte.location)};
    if (is_saved || link != RT_NONE)
        add_influence(on, &new.writer, stored, is_saved ? from->role : RT_LINK_VALUE, link);
    return link;
}

static rt_touch code_byte(const rt_moment *moment, unsigned index)
{
    return (rt_touch){moment->registers.pc + index, moment->location + index, moment->bytes[index],
                      .is_ram = moment->is_in_ram};
}

/* Goes back to the last instruction that set any of the registers. The others wait there. */
static void follow_registers(trail *on, const lead *from)
{
    rt_cursor at = from->at;
    rt_register_set wanted = from->inputs.registers;
    while (rt_go_back(on->history, &at) && at.field + REGISTER_FIELDS >= from->at.field) {
        rt_register_set set = at.moment.writes & wanted;
        if (!set)
            continue;
        add_influence(on, &at, (rt_parts){.registers = set}, from->role, from->parent);
        add_lead(on, &at, (rt_parts){.registers = wanted & ~set}, from->role, from->parent);
        return;
    }
    on->is_cut_short |= at.field != 0 || at.index != 0;
}

/* The address of a read explains that read's link, and not the link that the read explains. */
static void adopt_address(trail *on, const lead *from, uint32_t link)
{
    for (lead *other = on->leads.items; other < on->leads.items + on->leads.count; other++)
        if (rt_time_of(&other->at) == rt_time_of(&from->at) && other->role == RT_LINK_ADDRESS &&
            link != RT_NONE)
            other->parent = link;
}

static void follow_lead(trail *on, const lead *from)
{
    const rt_moment *moment = &from->at.moment;
    for (unsigned i = 0; i < moment->touch_count; i++)
        if (from->inputs.touches >> i & 1)
            adopt_address(on, from, follow_byte(on, from, moment->touches[i]));
    bool is_modified = false;
    for (unsigned i = 1; i < moment->length; i++)
        is_modified |= from->inputs.operands >> i & 1 && rt_is_modified(on->history, moment, i);
    /* A constant is told of only where it is the target itself. */
    bool is_target = from->parent == RT_NONE && from->role == RT_LINK_VALUE;
    for (unsigned i = 1; i < moment->length && (is_modified || is_target); i++)
        if (from->inputs.operands >> i & 1)
            follow_byte(on, from, code_byte(moment, i));
    if (from->inputs.registers)
        follow_registers(on, from);
}

static lead take_latest(trail *on)
{
    lead *latest = on->leads.items;
    for (lead *other = latest; other < on->leads.items + on->leads.count; other++)
        if (rt_time_of(&other->at) > rt_time_of(&latest->at) ||
            (rt_time_of(&other->at) == rt_time_of(&latest->at) && other->role < latest->role))
            latest = other;
    lead taken = *latest;
    *latest = on->leads.items[--on->leads.count];
    return taken;
}

/* The store that selected the bank in which a jump landed, if it was lately. */
static void follow_bank(trail *on, const rt_cursor *jump)
{
    rt_cursor at = *jump;
    while (rt_go_back(on->history, &at) && at.field + 1 >= jump->field) {
        for (unsigned i = 0; i < at.moment.touch_count; i++) {
            const rt_touch *touch = &at.moment.touches[i];
            if (!touch->is_write || !(touch->selects & jump->moment.target_window))
                continue;
            clue new = {{RT_NONE, RT_LINK_BANK, RT_ORIGIN_WRITTEN, 1, .value = touch->value},
                        *touch,
                        *jump,
                        at};
            add_clue(on, &new);
            return;
        }
    }
}

/* The store whose instruction is the newest, if the jump had been made before that first ran. A
 * push only passes a value on. */
static uint32_t choose_suspect(const trail *on, const rt_cursor *jump)
{
    const rt_sight *newest = rt_first_sight(on->history, &jump->moment);
    uint32_t suspect = RT_NONE;
    for (uint32_t i = 0; i < on->clues.count; i++) {
        const clue *each = &on->clues.items[i];
        const rt_sight *sight = each->link.origin <= RT_ORIGIN_CHANGED
                                    ? rt_first_sight(on->history, &each->writer.moment)
                                    : NULL;
        bool is_push = each->writer.moment.saves || each->writer.moment.flow != RT_FLOW_NEXT;
        if (sight && newest && !is_push && sight->field > newest->field) {
            newest = sight;
            suspect = i;
        }
    }
    return suspect;
}

static rt_link describe(const trail *on, const clue *found, rt_heap *heap)
{
    rt_measurement *measured = on->history->measured;
    rt_link link = found->link;
    const rt_touch *byte = &found->byte;
    const char *name =
        byte->is_ram ? NULL : measured->run->machine->type->register_name(byte->address);
    link.memory = rt_variable_where(measured, byte->location, byte->address, heap);
    link.memory.symbol = name ? name : link.memory.symbol;
    link.is_operand =
        found->byte.location - found->reader.moment.location < found->reader.moment.length;
    link.reader = rt_act_of(measured, &found->reader.moment, NULL, heap);
    if (link.origin > RT_ORIGIN_CHANGED)
        return link;
    const rt_sight *sight = rt_first_sight(on->history, &found->writer.moment);
    link.writer = rt_act_of(measured, &found->writer.moment, NULL, heap);
    link.first_ran = sight ? sight->field : RT_NONE;
    return link;
}

void rt_follow_trail(rt_history *history, const rt_straying *straying, rt_heap *heap,
                     rt_crash *crash)
{
    trail on = {history, .cpu = history->measured->run->machine->type->cpu};
    if (straying->has_code)
        follow_byte(&on, &(lead){straying->code, .role = RT_LINK_CODE, .parent = RT_NONE},
                    code_byte(&straying->code.moment, 0));
    if (straying->has_jump)
        add_influence(&on, &straying->last, (rt_parts){.target = true}, RT_LINK_VALUE, RT_NONE);
    const rt_moment *last = &straying->last.moment;
    if (straying->has_failed)
        add_lead(&on, &straying->last,
                 (rt_parts){.registers = last->pointers ? last->pointers : last->reads},
                 last->pointers ? RT_LINK_ADDRESS : RT_LINK_VALUE, RT_NONE);
    for (unsigned taken = 0; on.leads.count && taken < MOST_LEADS; taken++) {
        lead next = take_latest(&on);
        follow_lead(&on, &next);
    }
    if (straying->has_jump && straying->last.moment.target_window)
        follow_bank(&on, &straying->last);
    crash->is_cut_short = on.is_cut_short || on.leads.count;
    crash->suspect = choose_suspect(&on, &straying->last);
    for (size_t i = 0; i < on.clues.count; i++) {
        rt_link link = describe(&on, &on.clues.items[i], heap);
        *RT_PUSH(heap, crash->links) = link;
    }
}
