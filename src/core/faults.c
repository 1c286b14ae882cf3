/* The table of rules, and the log of faults. */
#include "core/faults.h"

#include <stdarg.h>

static const rt_rule_info rules[RT_RULE_COUNT] = {
    [RT_RULE_LOST_WRITE] = {"lost-write",
                            "A write to video memory while the display had it locked.",
                            "Error if the value differed from the one there, else note."},
    [RT_RULE_BLOCKED_READ] = {"blocked-read",
                              "A read of video memory while the display had it locked.",
                              "Error if the program went on to use a wrong value, else note."},
    [RT_RULE_EXPOSED_WRITE] =
        {"exposed-write",
         "A check, then a store to video memory, that an enabled interrupt could split.",
         "Warning."},
    [RT_RULE_LCD_OFF_OUTSIDE_VBLANK] = {"lcd-off-outside-vblank",
                                        "The LCD was switched off while it was drawing.",
                                        "Warning."},
    [RT_RULE_HALT_RACE] =
        {"halt-race",
         "A wait slept through the interrupt it was for, or for ever with the display off.",
         "Error if a field was lost; warning if another interrupt ended the halt in time."},
    [RT_RULE_HALT_BUG] =
        {"halt-bug", "A halt with an interrupt pending and interrupts disabled.",
         "Error if the next instruction was misread; warning if the halt ran twice; else note."},
    [RT_RULE_REGISTER_RACE] =
        {"register-race",
         "A handler's change to a register was undone by the read-modify-write it interrupted.",
         "Error."},
    [RT_RULE_PALETTE_INDEX_RACE] =
        {"palette-index-race",
         "A handler moved the palette index under a palette write that it interrupted.", "Error."},
    [RT_RULE_BANK_NOT_RESTORED] = {"bank-not-restored",
                                   "A handler returned with another bank mapped.",
                                   "Error if the interrupted code used the bank; note if it was "
                                   "waiting or selected one; else warning."},
    [RT_RULE_HANDLER_CLOBBERS_REGISTER] =
        {"handler-clobbers-register", "A handler returned with a processor register changed.",
         "Error if the interrupted code used the value, else warning; one less if it was waiting."},
    [RT_RULE_DMA_BUS_CONFLICT] = {"dma-bus-conflict",
                                  "The processor used a bus that a DMA transfer was holding.",
                                  "Error if a value read or written was wrong, else note."},
    [RT_RULE_OAM_BUG] = {"oam-bug",
                         "A 16-bit register pointed into OAM and was used during the OAM scan.",
                         "Error if OAM changed, else note."},
    [RT_RULE_UNINITIALISED_READ] =
        {"uninitialised-read",
         "A read of RAM that the program had not written, or of a missing ROM.",
         "Warning if the value may be used, else note."},
    [RT_RULE_MISSED_INTERRUPT] =
        {"missed-interrupt",
         "An interrupt was masked across its line or until the next one, or armed behind the beam.",
         "Error if one was lost; warning if it came two lines late or more, or the mask lasted for "
         "fields; note if the handler does nothing."},
    [RT_RULE_UNREACHABLE_LINE] =
        {"unreachable-line", "A wait or an interrupt is for a line that never comes.",
         "Error if this model never gets there; warning if another model would not."},
    [RT_RULE_MISSED_LINE] = {"missed-line",
                             "A poll for one line exactly was not looking while that line went by.",
                             "Error."},
    [RT_RULE_STRAY_INTERRUPT] =
        {"stray-interrupt",
         "The firmware's timer interrupt was left running under code that follows the beam.",
         "Warning."},
    [RT_RULE_UNACKNOWLEDGED_INTERRUPT] =
        {"unacknowledged-interrupt",
         "A handler returned with its interrupt still requested, and was entered again at once.",
         "Error."},
    [RT_RULE_LATE_SPRITE] =
        {"late-sprite",
         "A sprite's Y was written just after the beam had passed it, so it was not shown.",
         "Error."},
    [RT_RULE_TEARING] = {"tearing", "The beam cut through a run of writes to the screen.",
                         "Error if it happens again and again; note for a change of scene."},
    [RT_RULE_STACK_CORRUPTION] =
        {"stack-corruption",
         "An interrupt pushed onto data or the screen through a borrowed stack pointer.",
         "Error, once the bytes are read or shown."},
    [RT_RULE_STALE_STATUS] =
        {"stale-status", "A handler asked which interrupt it was for after the request had ended.",
         "Error."},
    [RT_RULE_REPEATED_INTERRUPT] = {"repeated-interrupt",
                                    "A handler was so short that one request entered it again.",
                                    "Error if it changed memory again, else note."},
    [RT_RULE_WILD_JUMP] = {"wild-jump",
                           "Control went to something that is not code, and the program crashed.",
                           "Error."},
    [RT_RULE_UNHANDLED_EXCEPTION] =
        {"unhandled-exception",
         "An instruction raised an exception that nothing handled, and the program crashed.",
         "Error."},
    [RT_RULE_TRAP] = {"trap", "The program gave a debug message, and stopped itself.", "Error."},
    [RT_RULE_MUX_BEFORE_DAC] = {"mux-before-dac",
                                "The mux connected Y before its value had settled in the DAC.",
                                "Warning."},
    [RT_RULE_SHORT_Y_WINDOW] = {"short-y-window", "The mux left Y before the hold had charged.",
                                "Warning."},
    [RT_RULE_EARLY_AFTER_RAMP] = {"early-after-ramp",
                                  "A port changed before a late timer would have ended the ramp.",
                                  "Warning; note if it is so early that it bends every unit's "
                                  "vector."},
    [RT_RULE_SHIFT_STALL] = {"shift-stall",
                             "The shift register was accessed again just as it was finishing.",
                             "Warning."},
    [RT_RULE_SHORT_Z_WINDOW] = {"short-z-window",
                                "The mux left brightness before the hold had charged.", "Warning."},
    [RT_RULE_SPARE_PADDING] = {"spare-padding", "Drawing code waits longer than any unit needs.",
                               "Note."},
    [RT_RULE_DMA_RACE] = {"dma-race",
                          "An ordering table, packet or image was changed, or not yet built, while "
                          "DMA had to send it.",
                          "Error."},
    [RT_RULE_COUNTER_WRAP] = {"counter-wrap",
                              "A span was timed with a counter that went all the way round in it.",
                              "Error."},
    [RT_RULE_COUNTER_RESET] =
        {"counter-reset",
         "A counter was reset between two readings that are subtracted, as VSync's are.",
         "Error if the program used the difference, else note."},
};

const rt_rule_info *rt_rule_info_of(rt_rule rule)
{
    return &rules[rule];
}

const char *rt_severity_name(rt_severity severity)
{
    static const char *const names[] = {"note", "warning", "error"};
    return names[severity];
}

const rt_fault *rt_find_fault(const rt_faults *faults, rt_rule rule, rt_location location)
{
    uint32_t index = rt_map_get(&faults->index, rt_pair(rule, location));
    return index == RT_NONE ? NULL : &faults->list.items[index];
}

static rt_fault *restart(rt_fault *fault, rt_rule rule, rt_severity severity, rt_location location,
                         uint64_t lesser_count)
{
    *fault = (rt_fault){.rule = rule,
                        .severity = severity,
                        .location = location,
                        .count = 1,
                        .lesser_count = lesser_count,
                        .path = RT_NONE};
    return fault;
}

rt_fault *rt_count_fault(rt_faults *faults, rt_rule rule, rt_severity severity,
                         rt_location location)
{
    uint32_t index = rt_map_get(&faults->index, rt_pair(rule, location));
    if (RT_UNLIKELY(index == RT_NONE)) {
        if (faults->list.count == RT_MAX_FAULTS) {
            faults->unlisted++;
            return NULL;
        }
        rt_map_put(faults->heap, &faults->index, rt_pair(rule, location),
                   (uint32_t)faults->list.count);
        return restart(RT_PUSH(faults->heap, faults->list), rule, severity, location, 0);
    }
    rt_fault *fault = &faults->list.items[index];
    if (RT_UNLIKELY(severity > fault->severity))
        return restart(fault, rule, severity, location, fault->lesser_count + fault->count);
    fault->count += severity == fault->severity;
    fault->lesser_count += severity < fault->severity;
    return NULL;
}

void rt_describe_fault(rt_fault *fault, const char *cure, const char *what, ...)
{
    va_list arguments;
    va_start(arguments, what);
    vsnprintf(fault->what, sizeof fault->what, what, arguments);
    va_end(arguments);
    rt_make_printable(fault->what);
    fault->cure = cure;
}

void rt_describe_display_off_wait(rt_fault *fault)
{
    fault->cause = "display-off";
    rt_describe_fault(fault, "Do not wait for the display while it is off.",
                      "This waits for the display, which is off, so the wait never ends.");
}
