/* The rules about the beam that machines share: tearing, missed-line, and missed-interrupt for a
 * mask. What they remember is plain data, kept in the machine's state. */
#ifndef RT_MACHINES_BEAM_RULES_H
#define RT_MACHINES_BEAM_RULES_H

#include "machines/machine.h"

enum { RT_STOPPED_FIELDS = 8 }; /* a mask that lasts this long is meant to stop the interrupts */

/* An interrupt that was asked for while the code at `masked_by` had them masked. */
typedef struct rt_masking {
    rt_location masked_by;
    rt_beam moment;
    unsigned line;       /* of the request */
    unsigned late_lines; /* until an interrupt was taken */
    unsigned lost;
} rt_masking;

void rt_describe_masking(rt_fault *fault, const rt_masking *masking);

enum {
    RT_NEAR_LINES = 16
}; /* a wait that starts this soon after its line was meant for that one */

/* A poll for one line exactly, which was not looking as that went by. */
typedef struct rt_missed_line {
    bool counts_rows; /* of the screen, rather than lines of the raster */
    unsigned wanted, now;
    bool is_late; /* it was reached too late, rather than held up */
} rt_missed_line;

void rt_report_missed_line(rt_machine *machine, rt_location gate, rt_missed_line miss);

/* A memory that is shown. */
typedef struct rt_surface {
    const char *cause, *title, *cure;
    unsigned least_torn; /* writes on each side of the cut */
} rt_surface;

/* One that changes what is shown. */
typedef struct rt_screen_write {
    rt_location instruction;
    rt_cycle frame; /* any number that tells apart the fields that first show writes */
    unsigned row;
    unsigned surface;
    bool may_be_cut; /* false if it has nothing to do with the write before it */
} rt_screen_write;

enum { RT_REMEMBERED_TEARS = 16 };

typedef struct rt_tearing {
    /* Writes that follow each other closely. */
    rt_cycle last;
    rt_screen_write first, cut; /* `cut` is the first that another field shows */
    unsigned writes, with_first;
    rt_beam moment;

    struct {
        rt_location location;
        rt_cycle time;
        unsigned row;
        unsigned count; /* each soon after the last */
    } tears[RT_REMEMBERED_TEARS];
} rt_tearing;

/* Judges the run of writes if it is over. Call it at the end of each field. */
void rt_check_tearing(rt_machine *machine, rt_tearing *tearing, const rt_surface *surfaces);
void rt_note_screen_write(rt_machine *machine, rt_tearing *tearing, const rt_surface *surfaces,
                          const rt_screen_write *write);

#endif
