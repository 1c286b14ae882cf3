/* The kit: a frame loop that is locked to the display, and its instruments.
 *
 *     kit_start();
 *     for (;;) {
 *         kit_wait();
 *         KIT_BAR(KIT_GREEN);
 *         play();
 *     }
 *
 * These calls are the same on every machine. kit_machine.h, from the machine's folder, adds the
 * colours and whatever only that machine has. Define KIT_RELEASE, and every instrument compiles to
 * nothing. docs/kit.md is the manual.
 *
 * Only C's own types are used, since not every compiler has <stdint.h>. A macro that takes no
 * argument has the parameter `nothing`, since Oscar64 needs one. */
#ifndef KIT_H
#define KIT_H

#include "kit_machine.h"

/* The loop */

/* What follows a late frame: the next starts at once, or with the next field. */
enum { KIT_RUN_ON, KIT_HOLD };

/* Set these whenever you like. */
extern unsigned char kit_pace;   /* the fields that a frame is meant to take; 1 at first */
extern unsigned char kit_policy; /* KIT_RUN_ON at first */

/* As of the last wait. They wrap. */
extern unsigned kit_fields;       /* since kit_start */
extern unsigned kit_frames;       /* begun, the present one included */
extern unsigned kit_dropped;      /* fields that frames took beyond their pace */
extern unsigned char kit_elapsed; /* fields that the last frame took */

/* The interrupt adds one each field, and nothing else writes it. */
extern volatile unsigned char kit_ticks;

/* Finds the region, and starts the interrupt. Call it once. */
void kit_start(void);

/* Ends a frame, waits, and begins the next. Returns kit_elapsed, which is 0 if the display is off
 * and so no field can come. Call it at least once in 255 fields. */
unsigned char kit_wait(void);

/* The time until the next frame is a pause, such as a load: it drops nothing, and makes no step. */
extern unsigned char kit_is_running;
#define kit_pause(nothing) ((void)(kit_is_running = 0))

/* Time */

enum { KIT_PAL, KIT_NTSC, KIT_NO_REGION };

unsigned char kit_region(void);
unsigned kit_lines_per_field(void);

/* Lines since the tick that this frame answers to. It is late once they reach pace times lines a
 * field. */
unsigned kit_lines_used(void);

/* Whole seconds from kit_start to the last wait, at the true field rate. */
unsigned kit_seconds(void);

/* How long the last frame took, where KIT_WHOLE_STEP is a fiftieth of a second. What is rounded off
 * goes to later frames, so speed times step adds up to the same distance on every model. */
enum { KIT_WHOLE_STEP = 256 };
unsigned kit_step(void);

/* Instruments */

#ifdef KIT_RELEASE

#define KIT_BAR(colour) ((void)0)
#define KIT_STATUS(nothing) ((void)0)
#define KIT_ZONE(name) ((void)0)
#define KIT_ZONE_END(nothing) ((void)0)

#else

/* The budget bar has this colour from here to the next KIT_BAR, or the wait. */
#define KIT_BAR(colour) (kit_bar_is_on = 1, kit_bar(colour))

/* Draws a line of frames, dropped and load, which each wait then keeps up to date. */
#define KIT_STATUS(nothing) kit_show_status()

/* The profiler reports what follows as `[name]`, up to the function's next zone, wait or return.
 * The name is a string literal. A marker is a routine that only returns, with the name after it. */
#ifdef KIT_CALL_MARKER
#define KIT_ZONE(name) KIT_CALL_MARKER("RtZone:" name)
#else
#define KIT_ZONE(name)                                                                             \
    do {                                                                                           \
        static const struct {                                                                      \
            KIT_CODE_UNIT code[8 / sizeof(KIT_CODE_UNIT)];                                         \
            char text[sizeof("RtZone") + sizeof(name)];                                            \
        } kit_marker = {{KIT_RETURN_CODE}, "RtZone:" name};                                        \
        KIT_CALL(kit_marker);                                                                      \
    } while (0)
#endif
#define KIT_ZONE_END(nothing) kit_end_zone()

#define kit_wait(nothing) (kit_end_zone(), kit_measured_wait())

#endif

/* What those macros use. */
extern unsigned char kit_bar_is_on;
void kit_show_status(void);
void kit_end_zone(void);
unsigned char kit_measured_wait(void);

#endif
