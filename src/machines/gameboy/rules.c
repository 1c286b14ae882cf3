/* The rules about reads, the buses and halting: blocked-read, uninitialised-read, dma-bus-conflict,
 * oam-bug, halt-bug, and halt-race with the LCD off. */
#include "machines/gameboy/gameboy.h"

enum { READ_BACK_DOTS = 32 };

static void report_read(gameboy *gb, rt_rule rule, rt_severity severity, rt_location location,
                        uint16_t address)
{
    rt_fault *fault = rt_machine_fault(&gb->machine, rule, severity, location);
    if (!fault)
        return;
    if (rule == RT_RULE_BLOCKED_READ)
        rt_describe_fault(fault, "Read in VBlank, with the LCD off, or just after checking STAT.",
                          "The display had $%04X locked, so the read gave $FF%s.", address,
                          severity == RT_ERROR ? " in place of what is there"
                                               : ", which did no harm here");
    else
        rt_describe_fault(fault, "Give it a value first, or clear RAM at start-up.",
                          "$%04X was read before anything was written there; %s.", address,
                          severity == RT_NOTE ? "the value was not used"
                                              : "on a console it holds a random value");
}

void gb_doubt_read(gameboy *gb, rt_rule rule, uint16_t address)
{
    gb->state.rules.read = (gb_doubtful_read){true, rule, address, gb->instruction};
    gb_attend(gb);
}

void gb_check_blocked_read(gameboy *gb, uint16_t address, uint8_t actual)
{
    /* Reading back a write, to see whether it landed, is a way to wait for the lock. */
    const gb_rules *rules = &gb->state.rules;
    bool reads_back =
        rules->last_write == address && gb->state.now - rules->last_write_cycle <= READ_BACK_DOTS;
    if (actual == 0xFF || reads_back)
        report_read(gb, RT_RULE_BLOCKED_READ, RT_NOTE, gb_instruction(gb), address);
    else
        gb_doubt_read(gb, RT_RULE_BLOCKED_READ, address);
}

static bool throws_away(gameboy *gb, uint16_t instruction)
{
    rt_trace trace;
    gb_start_trace(gb, &trace);
    rt_register_set loaded = gb_decode(gb, instruction).writes;
    return loaded && rt_trace_uses_registers(trace, loaded) == RT_UNUSED;
}

void gb_settle_read(gameboy *gb)
{
    gb_doubtful_read *read = &gb->state.rules.read;
    read->pending = false;
    if (!gb->machine.observer->faults)
        return;
    rt_location location = gb_location(gb, read->instruction);
    rt_severity harm = read->rule == RT_RULE_BLOCKED_READ ? RT_ERROR : RT_WARNING;
    /* An instruction whose value has been used once is taken to be used again. */
    const rt_fault *known = rt_find_fault(gb->machine.observer->faults, read->rule, location);
    bool is_used = (known && known->severity == harm) || !throws_away(gb, read->instruction);
    report_read(gb, read->rule, is_used ? harm : RT_NOTE, location, read->address);
}

void gb_report_dma_conflict(gameboy *gb, uint16_t address, bool writing, bool differs)
{
    rt_fault *fault = rt_machine_fault(&gb->machine, RT_RULE_DMA_BUS_CONFLICT,
                                       differs ? RT_ERROR : RT_NOTE, gb_instruction(gb));
    if (fault)
        rt_describe_fault(fault, "Wait out the whole transfer in HRAM, with interrupts disabled.",
                          "OAM DMA from $%04X held the bus, so %s $%04X %s.",
                          gb->state.oam_dma.source, writing ? "a write to" : "a read of", address,
                          !differs  ? "was right only by chance"
                          : writing ? "was lost"
                                    : "gave the wrong byte");
}

void gb_report_oam_bug(gameboy *gb, uint16_t address, unsigned row, bool changed)
{
    rt_fault *fault = rt_machine_fault(&gb->machine, RT_RULE_OAM_BUG, changed ? RT_ERROR : RT_NOTE,
                                       gb_instruction(gb));
    if (fault)
        rt_describe_fault(fault,
                          "Keep 16-bit registers out of $FE00-$FEFF, but in VBlank or with the LCD "
                          "off.",
                          "Using $%04X during the OAM scan overwrote objects %u and %u%s.", address,
                          row * 2, row * 2 + 1, changed ? "" : ", with the values they had");
}

void gb_report_halt_bug(gameboy *gb, bool after_ei)
{
    uint8_t next = gb_memory_byte(gb, gb->state.cpu.pc);
    rt_severity severity = after_ei ? RT_WARNING : next == SM83_NOP ? RT_NOTE : RT_ERROR;
    rt_fault *fault =
        rt_machine_fault(&gb->machine, RT_RULE_HALT_BUG, severity, gb_instruction(gb));
    if (fault && after_ei)
        rt_describe_fault(
            fault, "Halt with interrupts disabled, followed by a nop, and enable them after that.",
            "An interrupt was pending at `ei; halt`, so its handler returned to the "
            "halt, which waited again.");
    else if (fault)
        rt_describe_fault(fault, "Put a nop after the halt.",
                          "An interrupt was pending and interrupts were disabled, so the halt did "
                          "not wait and the byte after it, $%02X, was read twice.",
                          next);
}

void gb_report_endless_halt(gameboy *gb)
{
    rt_fault *fault =
        rt_machine_fault(&gb->machine, RT_RULE_HALT_RACE, RT_ERROR, gb_instruction(gb));
    if (fault)
        rt_describe_display_off_wait(fault);
}
