/* The rules about writing to the video hardware: lost-write, exposed-write, palette-index-race and
 * lcd-off-outside-vblank. */
#include "machines/gameboy/gameboy.h"

enum {
    CHECK_REACH = GB_LINE_DOTS,       /* a check older than this was not for this store */
    EXPOSED_REACH = 160,              /* nor, if the store landed, one older than this */
    BURST_GAP = 10 * GB_LINE_DOTS,    /* between writes that belong together */
    PALETTE_REACH = 8 * GB_LINE_DOTS, /* between the bytes of one palette write */
    VBLANK_DOTS = GB_FIELD_DOTS - GB_VISIBLE_DOTS,
};

static gb_habits *habits_of(gameboy *gb)
{
    return &gb->state.rules.habits[gb->state.watch.depth];
}

void gb_note_check(gameboy *gb, unsigned reg, uint8_t value)
{
    gb_habits *habits = habits_of(gb);
    habits->checked_register = (uint8_t)reg;
    habits->checked_value = value;
    habits->checked_with_interrupts = gb->state.control.ime;
    habits->checked = rt_watch_stamp(&gb->state.watch, gb->state.now);
}

static rt_cycle dots_since_check(gameboy *gb)
{
    const gb_habits *habits = habits_of(gb);
    if (!habits->checked_register)
        return RT_NEVER;
    return rt_own_cycles_since(&gb->state.watch, habits->checked, gb->state.now);
}

static bool check_saw(const gb_habits *habits, unsigned mode)
{
    if (habits->checked_register == GB_LY)
        return mode == GB_MODE_VBLANK && habits->checked_value >= GB_HEIGHT;
    return habits->checked_register == GB_STAT && (habits->checked_value & GB_STAT_MODE) == mode;
}

typedef struct target_name {
    char text[24];
} target_name;

static target_name name_target(uint16_t address)
{
    target_name name;
    if (address >= GB_IO)
        snprintf(name.text, sizeof name.text, "the %s palettes",
                 address == GB_IO + GB_BCPD ? "BG" : "OBJ");
    else
        snprintf(name.text, sizeof name.text, "$%04X", address);
    return name;
}

/* lost-write */

static void describe_loss(gameboy *gb, rt_fault *fault, const gb_lost_write *lost)
{
    static const char *const causes[] = {"interrupt",  "past-vblank", "lcd-on",
                                         "late-store", "no-check",    "dma"};
    const char *harm = fault->severity == RT_ERROR ? ""
                       : lost->differs             ? " The program wrote it again."
                                                   : " The same value was there already.";
    target_name target = name_target(lost->address);
    bool is_oam = lost->address >= GB_OAM && lost->address < GB_IO;
    fault->cause = causes[lost->loss];
    switch (lost->loss) {
    case GB_LOST_TO_INTERRUPT:
        rt_describe_fault(fault, "Disable interrupts from the check to the store.",
                          "The %s interrupt came between the check and the store, so the byte "
                          "never reached %s.%s",
                          gb->machine.type->sources[lost->source], target.text, harm);
        break;
    case GB_LOST_PAST_VBLANK:
        rt_describe_fault(fault, "Write less in each VBlank, start sooner, or check STAT.",
                          "The writes ran past VBlank by %u dots, so the byte never reached %s.%s",
                          lost->dots, target.text, harm);
        break;
    case GB_LOST_AT_LCD_ON:
        rt_describe_fault(fault, "Let the first line pass after switching the LCD on.",
                          "STAT reads mode 0 just before the first line after the LCD is switched "
                          "on is drawn, so the byte never reached %s.%s",
                          target.text, harm);
        break;
    case GB_LOST_AFTER_CHECK:
        rt_describe_fault(fault,
                          is_oam ? "OAM locks as mode 0 ends: wait for mode 0 to begin, or use DMA."
                                 : "Wait for mode 0 or 1, and store within 80 dots of the check.",
                          "The store came %u dots after the check, in a locked mode, so the byte "
                          "never reached %s.%s",
                          lost->dots, target.text, harm);
        break;
    case GB_LOST_UNCHECKED:
        rt_describe_fault(fault, "Write in VBlank, with the LCD off, or just after checking STAT.",
                          "There was no check, and the display had the memory locked, so the byte "
                          "never reached %s.%s",
                          target.text, harm);
        break;
    case GB_LOST_BY_DMA:
        rt_describe_fault(
            fault, "Start the transfer earlier in a blank, or shorten it.",
            "The VRAM DMA started here ran into mode 3, so a byte never reached %s.%s", target.text,
            harm);
        break;
    }
}

static void settle(gameboy *gb, bool retried)
{
    gb_lost_write *lost = &gb->state.rules.lost;
    if (!lost->pending)
        return;
    lost->pending = false;
    rt_severity severity = lost->differs && !retried ? RT_ERROR : RT_NOTE;
    rt_fault *fault = rt_machine_past_fault(&gb->machine, RT_RULE_LOST_WRITE, severity,
                                            lost->location, lost->moment);
    if (fault)
        describe_loss(gb, fault, lost);
}

void gb_settle_lost_write(gameboy *gb, rt_cycle patience)
{
    if (gb->state.now - gb->state.rules.last_write_cycle >= patience)
        settle(gb, false);
}

static void explain_loss(gameboy *gb, gb_lost_write *lost, gb_beam beam)
{
    rt_watch *watch = &gb->state.watch;
    const gb_habits *habits = habits_of(gb);
    rt_cycle since_check = dots_since_check(gb);
    unsigned since_vblank = beam.line * GB_LINE_DOTS + beam.dot;
    bool checked = since_check <= CHECK_REACH;
    bool checked_in_line = checked && !check_saw(habits, GB_MODE_VBLANK) &&
                           habits->checked.cycle >= gb->state.ppu.origin;
    bool began_in_vblank =
        gb->state.now - gb->state.rules.burst_write <= BURST_GAP ||
        (watch->depth && rt_watch_level(watch)->source == GB_IRQ_VBLANK) ||
        (check_saw(habits, GB_MODE_VBLANK) && since_check <= VBLANK_DOTS + BURST_GAP);
    lost->dots = (unsigned)since_check;
    lost->source = rt_watch_level(watch)->last_source;
    if (checked && rt_interrupted_since(watch, habits->checked)) {
        lost->loss = GB_LOST_TO_INTERRUPT;
    } else if (checked_in_line && beam.line_start == gb->state.ppu.first_line) {
        lost->loss = GB_LOST_AT_LCD_ON;
    } else if (began_in_vblank && !checked_in_line) {
        lost->loss = GB_LOST_PAST_VBLANK;
        lost->dots = since_vblank;
    } else {
        lost->loss = checked ? GB_LOST_AFTER_CHECK : GB_LOST_UNCHECKED;
    }
}

void gb_report_lost_dma(gameboy *gb, uint16_t address, bool differs)
{
    gb_lost_write lost = {.differs = differs, .address = address, .loss = GB_LOST_BY_DMA};
    rt_fault *fault = rt_machine_fault(&gb->machine, RT_RULE_LOST_WRITE,
                                       differs ? RT_ERROR : RT_NOTE, gb->state.hdma.started_by);
    if (fault)
        describe_loss(gb, fault, &lost);
}

/* exposed-write */

/* An enabled interrupt that has been seen to take long enough to carry a store from an HBlank into
 * a mode 3, or GB_IRQ_COUNT. */
static unsigned splitting_source(gameboy *gb)
{
    const uint8_t *io = gb_io(gb);
    const rt_cycle *longest = gb->state.watch.longest;
    bool stat_in_lines = io[GB_STAT] & (GB_STAT_ON_HBLANK | GB_STAT_ON_SCAN) ||
                         (io[GB_STAT] & GB_STAT_ON_MATCH && io[GB_LYC] - 1U < GB_HEIGHT - 1);
    unsigned live = gb_live_interrupts(gb);
    for (unsigned source = 0; source < GB_IRQ_COUNT; source++) {
        bool in_vblank = source == GB_IRQ_VBLANK || (source == GB_IRQ_STAT && !stat_in_lines);
        rt_cycle needed = GB_DRAW_DOT + (in_vblank ? VBLANK_DOTS : 0);
        if (live >> source & 1 && longest[source] &&
            longest[source] + dots_since_check(gb) >= needed)
            return source;
    }
    return GB_IRQ_COUNT;
}

static void check_exposure(gameboy *gb, uint16_t address)
{
    const gb_habits *habits = habits_of(gb);
    if (!habits->checked_with_interrupts || !check_saw(habits, GB_MODE_HBLANK) ||
        dots_since_check(gb) > EXPOSED_REACH)
        return;
    unsigned source = splitting_source(gb);
    if (source == GB_IRQ_COUNT)
        return;
    rt_fault *fault =
        rt_machine_fault(&gb->machine, RT_RULE_EXPOSED_WRITE, RT_WARNING, gb_instruction(gb));
    if (fault)
        rt_describe_fault(fault, "Disable interrupts from the check to the store.",
                          "The %s interrupt, which has taken %u dots, can come between the STAT "
                          "check and the store to %s; the byte would be lost.",
                          gb->machine.type->sources[source],
                          (unsigned)gb->state.watch.longest[source], name_target(address).text);
}

void gb_check_video_write(gameboy *gb, uint16_t address, uint8_t old, uint8_t value, bool locked)
{
    gb_rules *rules = &gb->state.rules;
    gb_lost_write *lost = &rules->lost;
    if (lost->pending) /* The address of a palette write is not that of its byte. */
        settle(gb, lost->address == address && lost->value == value && address < GB_IO);
    if (!gb_lcd_on(gb))
        return;
    gb_beam beam = gb_beam_at(&gb->state.ppu, gb->state.now);
    rules->last_write = address;
    rules->last_write_cycle = gb->state.now;
    if (locked) {
        *lost = (gb_lost_write){.pending = true,
                                .differs = old != value,
                                .location = gb_instruction(gb),
                                .address = address,
                                .value = value,
                                .moment = rt_machine_suspect(&gb->machine)};
        explain_loss(gb, lost, beam);
    } else if (beam.line < GB_HEIGHT) {
        check_exposure(gb, address);
    }
    bool continues =
        gb->state.now - rules->burst_write <= BURST_GAP && dots_since_check(gb) > CHECK_REACH;
    if (beam.line >= GB_HEIGHT || continues)
        rules->burst_write = gb->state.now;
}

/* palette-index-race */

static uint8_t palette_index(gameboy *gb, unsigned palette)
{
    return gb_io(gb)[palette ? GB_OCPS : GB_BCPS];
}

void gb_note_palette_index(gameboy *gb, unsigned palette)
{
    gb_habits *habits = habits_of(gb);
    habits->palettes[palette].in_use = true;
    habits->palettes[palette].expected = palette_index(gb, palette);
    habits->palettes[palette].used = rt_watch_stamp(&gb->state.watch, gb->state.now);
}

void gb_check_palette_index(gameboy *gb, unsigned palette)
{
    rt_watch *watch = &gb->state.watch;
    const gb_habits *habits = habits_of(gb);
    uint8_t expected = habits->palettes[palette].expected;
    if (!habits->palettes[palette].in_use || expected == palette_index(gb, palette) ||
        rt_own_cycles_since(watch, habits->palettes[palette].used, gb->state.now) > PALETTE_REACH)
        return;
    rt_fault *fault =
        rt_machine_fault(&gb->machine, RT_RULE_PALETTE_INDEX_RACE, RT_ERROR, gb_instruction(gb));
    if (fault)
        rt_describe_fault(fault, "Have the handler save the index register and restore it.",
                          "The %s handler moved %s from $%02X to $%02X in the middle of this "
                          "palette write, so the rest went to other colours.",
                          gb->machine.type->sources[rt_watch_level(watch)->last_source],
                          palette ? "OCPS" : "BCPS", expected, palette_index(gb, palette));
}

void gb_check_lcd_off(gameboy *gb)
{
    gb_beam beam = gb_beam_at(&gb->state.ppu, gb->state.now);
    if (beam.line >= GB_HEIGHT)
        return;
    rt_fault *fault = rt_machine_fault(&gb->machine, RT_RULE_LCD_OFF_OUTSIDE_VBLANK, RT_WARNING,
                                       gb_instruction(gb));
    if (fault)
        rt_describe_fault(fault, "Wait until LY is 144 or more before clearing bit 7 of LCDC.",
                          "The LCD was switched off on line %u, which can damage an original Game "
                          "Boy's screen.",
                          beam.line);
}
