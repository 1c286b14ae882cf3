/* When things happen within a line, which differs a little with the model and its speed.
 *
 * The figures are those that tests of real consoles allow: mooneye's acceptance/ppu and gbmicrotest
 * for the DMG, and the hardware tests of the Gambatte project for the Game Boy Color. */
#ifndef RT_MACHINES_GAMEBOY_TIMING_H
#define RT_MACHINES_GAMEBOY_TIMING_H

#include <stdint.h>

/* Dots from the moment LY changes, unless said otherwise. */
typedef struct gb_timing {
    /* What STAT reads. */
    uint16_t scan, draw, hblank; /* the last, at the earliest */
    uint16_t vblank, vblank_end; /* on lines 144 and 0 */
    uint16_t old_match_end, match;
    /* On the last line LY soon reads 0, and LYC is compared with both values in turn. */
    uint16_t last_ly_end, last_match_end, zero_match;

    /* When memory is locked. In between `oam_write_end` and `draw`, OAM takes writes. */
    uint16_t vram_read, vram_write;
    uint16_t oam_read, oam_write, oam_write_end;
    uint16_t palette_delay; /* of its unlocking, after HBlank starts */

    /* When interrupts are requested. */
    uint16_t vblank_irq, match_irq;
    uint16_t hblank_irq_delay; /* after HBlank starts */
    uint16_t halt_lag;         /* by which a halted processor sees them later than a running one */

    uint16_t hdma_delay;   /* after HBlank starts */
    uint16_t scroll_fixed; /* when a line's length stops following SCX and the objects */
    uint16_t window_fixed; /* and the window, if it is at the left edge */
} gb_timing;

enum { GB_TIMING_DMG, GB_TIMING_CGB, GB_TIMING_DOUBLE, GB_TIMINGS };

extern const gb_timing gb_timings[GB_TIMINGS];

#endif
