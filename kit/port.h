/* What the shared logic and a machine's folder ask of each other. Games need none of it.
 * Even static names start with `kit_`, for a profile or an input script sees them beside the
 * game's.
 *
 * Besides what is declared here, a machine defines kit_start and kit_end_zone, and has an interrupt
 * that adds one to kit_ticks. Its kit_machine.h has:
 *
 *   KIT_WHITE, KIT_RED, KIT_GREEN, KIT_BLUE, KIT_YELLOW
 *   kit_bar(colour), kit_end_bar(), kit_clear_screen()      functions or macros
 *   KIT_CODE_UNIT, KIT_RETURN_CODE     up to eight bytes of code that return, and their type
 *   KIT_CALL(object)                   calls a constant object directly, as a routine
 *   KIT_CALL_MARKER(text)              or, in place of those, the whole call of a zone's marker */
#ifndef KIT_PORT_H
#define KIT_PORT_H

#include "kit.h"

#undef kit_wait

/* A machine that sleeps between ticks defines these three; the others poll. The wait looks at the
 * tick between MASK and either UNMASK or SLEEP, which unmasks too. One whose ticks can stop defines
 * KIT_TICKS_HAVE_STOPPED(). */
#ifndef KIT_SLEEP
#define KIT_MASK(nothing) ((void)0)
#define KIT_UNMASK(nothing) ((void)0)
#define KIT_SLEEP(nothing) ((void)0)
#endif

/* The loop's own copy of kit_ticks, as it last caught up. */
extern unsigned char kit_seen;
/* How often kit_fields has wrapped. */
extern unsigned char kit_wraps;

typedef struct kit_timing {
    unsigned char region;
    unsigned lines;
    unsigned char rate;           /* fields a second... */
    unsigned short rate_fraction; /* ...and 65,536ths */
    unsigned step;                /* of a field... */
    unsigned char step_fraction;  /* ...and 256ths */
} kit_timing;

/* `rate` is the fields in 10,000 seconds. */
#define KIT_FINE_STEP(rate) ((3276800000UL + (rate) / 20) / (((rate) + 5) / 10))
#define KIT_TIMING(region, lines, rate)                                                            \
    {                                                                                              \
        region, lines, (rate) / 10000, (rate) % 10000 * 65536UL / 10000,                           \
            KIT_FINE_STEP(rate) / 256, KIT_FINE_STEP(rate) % 256                                   \
    }

/* Of the model that kit_start found. */
const kit_timing *kit_timing_found(void);

/* Lines since the last tick was due. */
unsigned kit_lines_since_tick(void);

#ifdef KIT_CHAIN_H
/* Given links that are in order. `on_tick` may be null. */
void kit_install_chain(const kit_link *on_tick, const kit_link *links, unsigned char count);
#endif

/* The status line, in capitals, digits, blanks and `%`. */
enum { KIT_STATUS_LENGTH = 19 };
extern char kit_status[KIT_STATUS_LENGTH + 1];
/* Makes room for it on the screen. */
void kit_open_status(void);
/* Draws one of its characters, at any time in the field. */
void kit_draw_status(unsigned char column);
/* status.c. The wait calls it once a frame, and raises kit_most_lines to what the frame took. */
extern unsigned char kit_status_is_on;
extern unsigned kit_most_lines;
void kit_update_status(void);

/* font.c, for machines with no letters of their own. A row is three bits, the highest on the left.
 */
enum { KIT_GLYPHS = 15, KIT_GLYPH_ROWS = 5 };
extern const unsigned char kit_font[KIT_GLYPHS][KIT_GLYPH_ROWS];
unsigned char kit_glyph_of(char character);

#endif
