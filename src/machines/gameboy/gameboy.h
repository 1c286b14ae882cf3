/* The Game Boy and Game Boy Color: the chips put together. The clock counts dots, at either speed.
 *
 * An access happens at the start of its M-cycle. Each model starts as its boot ROM leaves it, with
 * RAM zeroed. */
#ifndef RT_MACHINES_GAMEBOY_GAMEBOY_H
#define RT_MACHINES_GAMEBOY_GAMEBOY_H

#include "cpu/sm83/sm83.h"
#include "machines/gameboy/apu.h"
#include "machines/gameboy/cartridge.h"
#include "machines/gameboy/dma.h"
#include "machines/gameboy/ppu.h"
#include "machines/gameboy/prefetch.h"
#include "machines/gameboy/registers.h"
#include "machines/gameboy/rules.h"
#include "machines/gameboy/timer.h"
#include "machines/gameboy/timing.h"
#include "machines/spin.h"

enum { GB_CLOCK_HZ = 4194304 };

enum {
    GB_SLOT_FIELD,
    GB_SLOT_VBLANK,
    GB_SLOT_STAT,
    GB_SLOT_TIMER,
    GB_SLOT_SERIAL,
    GB_SLOT_OAM_DMA,
    GB_SLOT_HDMA,
};

/* Offsets in `memory`. A location is an offset in the ROM or, past its end, one of these. */
enum {
    GB_AT_WRAM = 0,
    GB_AT_HIGH = GB_AT_WRAM + 8 * GB_WRAM_BANK_BYTES, /* $FE00 to $FFFF */
    GB_AT_IO = GB_AT_HIGH + GB_IO - GB_OAM,
    GB_AT_VRAM = GB_AT_HIGH + 0x200,
    GB_AT_SRAM = GB_AT_VRAM + 2 * GB_VRAM_BANK_BYTES,
    GB_MEMORY_BYTES = GB_AT_SRAM + GB_MAX_SRAM_BYTES,
};

/* Who has written a byte of WRAM or HRAM. */
enum { GB_BY_MAIN = 1, GB_BY_HANDLER = 2 };

enum { GB_THIEF_DMA, GB_THIEF_SPEED_SWITCH };
enum { GB_VIDEO_REGISTERS, GB_VIDEO_VRAM, GB_VIDEO_OAM, GB_VIDEO_PALETTES };
enum { GB_WINDOW_ROM, GB_WINDOW_VRAM, GB_WINDOW_WRAM };

typedef enum gb_sleep { GB_AWAKE, GB_HALTED, GB_STOPPED, GB_SWITCHING } gb_sleep;

typedef struct gb_state {
    rt_cycle now;
    sm83 cpu;
    sm83_control control;
    gb_sleep sleep;
    rt_cycle switch_end; /* of a change of speed */
    bool halt_bug;       /* the next opcode is fetched without stepping past it */
    bool just_woke;
    bool double_speed;
    uint8_t writer;
    uint8_t buttons;
    bool field_over;
    uint32_t field;
    rt_cycle field_start;
    rt_cycle requested[RT_MAX_SOURCES]; /* when each bit of IF was set */
    rt_slots slots;
    gb_ppu ppu;
    gb_timer timer;
    gb_apu apu;
    gb_mapper mapper;
    gb_oam_dma oam_dma;
    gb_hdma hdma;
    rt_watch watch;
    gb_rules rules;
    uint8_t writers[GB_AT_VRAM];
    uint8_t memory[GB_MEMORY_BYTES]; /* last: a snapshot leaves out cartridge RAM that is absent */
} gb_state;

enum { GB_PAGE_BYTES = 0x1000, GB_PAGES = 16 };

/* An access to a page whose pointer is NULL takes the slow path. */
typedef struct gb_page {
    const uint8_t *read;
    uint8_t *write;
    uint8_t *writers;
    rt_location location;
} gb_page;

struct gameboy {
    rt_machine machine;
    rt_cycle deadline;    /* the processor runs until this */
    const gb_page *pages; /* `mapped`, or `closed` during OAM DMA */
    gb_prefetch prefetch;
    const gb_timing *timing;
    uint16_t instruction; /* its address; kept up to date on the slow path only */
    bool is_cgb;
    bool cgb_mode;
    /* The start of the line whose mode 3 was last worked out, or RT_NEVER; and its extra dots. */
    rt_cycle measured_line;
    unsigned measured_dots;
    rt_context
        context; /* of the latest interrupt or return; kept, so that it is cleared only once */
    rt_spin spin;
    sm83 spin_registers;
    gb_page mapped[GB_PAGES], closed[GB_PAGES];
    gb_cartridge cartridge;
    uint8_t always_written[GB_PAGE_BYTES]; /* the writers of pages that keep none */
    uint8_t never_written[GB_PAGE_BYTES];  /* and of those that cannot be read directly */
    gb_state state;
};

static inline uint8_t *gb_io(gameboy *gb)
{
    return &gb->state.memory[GB_AT_IO];
}

static inline const uint8_t *gb_const_io(const gameboy *gb)
{
    return &gb->state.memory[GB_AT_IO];
}

static inline uint8_t *gb_oam(gameboy *gb)
{
    return &gb->state.memory[GB_AT_HIGH];
}

static inline unsigned gb_vram_bank(const gameboy *gb)
{
    return gb_const_io(gb)[GB_VBK] & 1U;
}

static inline unsigned gb_wram_bank(const gameboy *gb)
{
    return RT_MAX(gb_const_io(gb)[GB_SVBK] & 7U, 1U);
}

static inline uint8_t *gb_vram_byte(gameboy *gb, uint16_t address)
{
    return &gb->state
                .memory[GB_AT_VRAM + gb_vram_bank(gb) * GB_VRAM_BANK_BYTES + address - GB_VRAM];
}

static inline bool gb_lcd_on(const gameboy *gb)
{
    return gb_const_io(gb)[GB_LCDC] & GB_LCDC_ON;
}

/* In dots. */
static inline unsigned gb_m_cycle(const gameboy *gb)
{
    return gb->state.double_speed ? 2 : 4;
}

static inline void gb_choose_timing(gameboy *gb)
{
    gb->timing = &gb_timings[gb->state.double_speed ? GB_TIMING_DOUBLE : gb->is_cgb];
}

static inline rt_location gb_location(const gameboy *gb, uint16_t address)
{
    if (address >= GB_OAM)
        return gb->cartridge.rom_bytes + GB_AT_HIGH + address - GB_OAM;
    return gb->mapped[address / GB_PAGE_BYTES].location + address % GB_PAGE_BYTES;
}

static inline rt_location gb_instruction(const gameboy *gb)
{
    return gb_location(gb, gb->instruction);
}

/* Brings the processor back to the run loop after this instruction. */
static inline void gb_attend(gameboy *gb)
{
    gb->deadline = 0;
}

static inline void gb_schedule(gameboy *gb, unsigned slot, rt_cycle time)
{
    rt_slots_set(&gb->state.slots, slot, time);
    gb->deadline = RT_MIN(gb->deadline, time);
}

static inline unsigned gb_pending_interrupts(const gameboy *gb)
{
    return gb_const_io(gb)[GB_IE] & gb_const_io(gb)[GB_IF];
}

static inline void gb_request(gameboy *gb, unsigned source, rt_cycle time)
{
    if (!(gb_io(gb)[GB_IF] >> source & 1))
        gb->state.requested[source] = time;
    gb_io(gb)[GB_IF] |= 1U << source;
    gb_attend(gb);
}

static inline void gb_before_picture_change(gameboy *gb)
{
    if (gb->machine.picture && gb_lcd_on(gb))
        gb_draw_until(gb, gb->state.now);
}

/* boot.c */
void gb_boot(gameboy *gb);

/* pages.c */
void gb_map_all(gameboy *gb);
void gb_map_rom(gameboy *gb, unsigned low_bank, unsigned high_bank);
void gb_map_vram(gameboy *gb);
void gb_map_sram(gameboy *gb);
void gb_map_wram(gameboy *gb);
void gb_choose_pages(gameboy *gb);
/* What memory holds, whatever has it locked. Not for registers. */
uint8_t gb_memory_byte(const gameboy *gb, uint16_t address);
/* The same, for bytes within one page. */
void gb_copy_memory(const gameboy *gb, uint16_t address, uint8_t *bytes, size_t count);
sm83_decoded gb_decode(const gameboy *gb, uint16_t address);

/* bus.c: the slow path. `access` holds SM83_ACCESS_ flags. */
uint8_t gb_read(gameboy *gb, uint16_t address, unsigned access);
void gb_write(gameboy *gb, uint16_t address, uint8_t value);
void gb_step_in_oam(gameboy *gb, uint16_t address);
void gb_start_trace(gameboy *gb, rt_trace *trace);

/* io.c. A peek changes nothing that a program or a rule can see. */
uint8_t gb_io_peek(gameboy *gb, unsigned reg, rt_cycle *stable_until);
uint8_t gb_io_read(gameboy *gb, unsigned reg);
void gb_io_write(gameboy *gb, unsigned reg, uint8_t value);
uint8_t gb_io_input(unsigned reg);
const char *gb_register_name(uint32_t address);
void gb_set_buttons(gameboy *gb, uint8_t buttons);
bool gb_button_down(const gameboy *gb);

/* crash.c. For an instruction that is about to run, and a call that has pushed below WRAM. */
bool gb_stop_if_astray(gameboy *gb, uint16_t pc, uint8_t code);
void gb_check_stack(gameboy *gb, uint16_t stack);

/* execute.c */
void gb_execute(gameboy *gb);
void gb_dispatch_interrupt(gameboy *gb);

/* marks.c */
void gb_on_mark(gameboy *gb, rt_location location, uint8_t code);

/* messages.c. For an `ld d,d` that is about to run. */
void gb_log_message(gameboy *gb);

/* run.c */
const char *gb_run_field(gameboy *gb);
void gb_run_due(gameboy *gb, rt_cycle time);
/* The enabled interrupts that the hardware, as it is set, can request. */
unsigned gb_live_interrupts(const gameboy *gb);
void gb_emit_stolen(gameboy *gb, uint8_t thief, rt_cycle since);
#define gb_stop(gb, ...) (rt_machine_stop(&(gb)->machine, __VA_ARGS__), gb_attend(gb))

#endif
