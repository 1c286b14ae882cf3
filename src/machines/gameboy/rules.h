/* The Game Boy's own rules, which the slow path of the bus calls. */
#ifndef RT_MACHINES_GAMEBOY_RULES_H
#define RT_MACHINES_GAMEBOY_RULES_H

#include "machines/watch.h"

typedef struct gameboy gameboy;

/* What one level, main or a handler, has lately done to the video hardware. */
typedef struct gb_habits {
    /* Its last read of STAT or LY. */
    uint8_t checked_register; /* 0 if there was none */
    uint8_t checked_value;
    bool checked_with_interrupts;
    rt_stamp checked;
    struct {
        rt_stamp used;
        uint8_t expected; /* the index as this level left it */
        bool in_use;
    } palettes[2];
} gb_habits;

typedef enum gb_loss {
    GB_LOST_TO_INTERRUPT,
    GB_LOST_PAST_VBLANK,
    GB_LOST_AT_LCD_ON,
    GB_LOST_AFTER_CHECK,
    GB_LOST_UNCHECKED,
    GB_LOST_BY_DMA,
} gb_loss;

/* A write that was lost. It is judged at the next write, which may be a retry. */
typedef struct gb_lost_write {
    bool pending, differs;
    rt_location location;
    uint16_t address;
    uint8_t value;
    gb_loss loss;
    unsigned dots, source;
    rt_beam moment;
} gb_lost_write;

/* A read that is judged once its instruction is over, by what the code does with it. */
typedef struct gb_doubtful_read {
    bool pending;
    rt_rule rule;
    uint16_t address, instruction;
} gb_doubtful_read;

typedef struct gb_rules {
    gb_habits habits[RT_MAX_NESTING];
    rt_cycle burst_write; /* the last write of a run of them that began in VBlank */
    uint16_t last_write;  /* the address of the last write to video memory */
    rt_cycle last_write_cycle;
    gb_lost_write lost;
    gb_doubtful_read read;
} gb_rules;

/* video_rules.c */
void gb_note_check(gameboy *gb, unsigned reg, uint8_t value);
/* For VRAM, OAM and palette data; `old` is what memory holds. */
void gb_check_video_write(gameboy *gb, uint16_t address, uint8_t old, uint8_t value, bool locked);
void gb_report_lost_dma(gameboy *gb, uint16_t address, bool differs);
/* Judges a lost write, if it has gone `patience` dots with no retry. */
void gb_settle_lost_write(gameboy *gb, rt_cycle patience);
/* Call before the access, and gb_note_palette_index after one that may move the index. */
void gb_check_palette_index(gameboy *gb, unsigned palette);
void gb_note_palette_index(gameboy *gb, unsigned palette);
void gb_check_lcd_off(gameboy *gb);

/* rules.c */
void gb_check_blocked_read(gameboy *gb, uint16_t address, uint8_t actual);
void gb_doubt_read(gameboy *gb, rt_rule rule, uint16_t address);
void gb_settle_read(gameboy *gb);
void gb_report_dma_conflict(gameboy *gb, uint16_t address, bool writing, bool differs);
void gb_report_oam_bug(gameboy *gb, uint16_t address, unsigned row, bool changed);
void gb_report_halt_bug(gameboy *gb, bool after_ei);
void gb_report_endless_halt(gameboy *gb);

#endif
