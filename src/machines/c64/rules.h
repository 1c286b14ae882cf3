/* The C64's own rules, and what they remember. docs/rules.md says what each one means. */
#ifndef RT_MACHINES_C64_RULES_H
#define RT_MACHINES_C64_RULES_H

#include "machines/beam_rules.h"
#include "machines/c64/vic.h"
#include "machines/watch.h"

/* Of the main program, or of a handler that has not returned. */
typedef struct c64_level {
    rt_location gate; /* of the wait that it is in, or RT_NOWHERE */
    rt_cycle passed;  /* when it last went round */
    rt_cycle requested;
} c64_level;

enum { C64_REMEMBERED = 16 };

typedef struct c64_rules {
    c64_level levels[RT_MAX_NESTING];
    struct {
        rt_location location;
        rt_cycle time;
    } left[C64_REMEMBERED]; /* waits, by their exits */

    rt_location masked_by, compare_set_by;
    rt_cycle compare_set;
    rt_cycle raster_requested, raster_taken; /* the latest that was taken */
    bool is_chained;                         /* another had been taken not long before it */
    rt_cycle unanswered;                     /* the request that a handler last left standing */
    rt_location follows_beam;                /* the code that last showed that it does... */
    rt_cycle followed_beam;                  /* ...and when */
    rt_location stray_place;                 /* the first that a stray interrupt disturbed, or 0 */
    bool timer_is_own;                       /* the program has set CIA 1's timer A */
    unsigned fields_unreachable;

    uint8_t y_writes[VIC_SPRITES], earlier_y_writes[VIC_SPRITES]; /* in this field and the last */
    rt_tearing tearing;
} c64_rules;

/* interrupt_rules.c */
void c64_start_rules(c64 *board);
/* The raster interrupt has been enabled, or its line moved. */
void c64_note_compare(c64 *board);
/* Before an interrupt is taken, and after. */
void c64_check_interrupt(c64 *board, unsigned source, rt_cycle requested);
void c64_enter_level(c64 *board, rt_cycle requested);
/* At a return whose address lay at `slot`. */
void c64_check_handler(c64 *board, uint32_t slot);
void c64_check_field(c64 *board);

/* poll_rules.c */
/* At a wait's first pass, or one that comes a line or more after the last. */
void c64_check_poll(c64 *board, rt_location gate);
void c64_note_wait_end(c64 *board, rt_location exit);
void c64_warn_of_pal_line(c64 *board, rt_location location, unsigned line);

/* video_rules.c */
void c64_note_sprite_y(c64 *board, unsigned sprite, uint8_t y);
/* For a write that changes a cell. */
void c64_note_screen_write(c64 *board, unsigned cell, bool is_colour);
void c64_end_video_field(c64 *board);

#endif
