/* The video beam, and the GPU's place on the board.
 *
 * A field starts with the vertical blank's interrupt, and ends with the last line of the picture.
 * The video mode decides its length, by psx-spx's rates: 263 lines at 59.826 Hz or 314 at 49.761,
 * and interlaced, 262.5 or 312.5. A change of mode or range takes effect with the next field. A
 * line starts with its horizontal blank. */
#ifndef RT_MACHINES_PLAYSTATION_VIDEO_H
#define RT_MACHINES_PLAYSTATION_VIDEO_H

#include "machines/machine.h"
#include "machines/playstation/gpu.h"

/* Fine times are in cycles, with this many bits of fraction. */
enum { PS_FINE = 16 };

enum { PS_NTSC, PS_PAL, PS_MODELS };
enum { PS_PART_DRAWING, PS_PART_DISPLAY, PS_PART_DMA };
/* Every mode is stretched to this width, and centred in this height with its lines doubled. */
enum { PS_PICTURE_WIDTH = 640, PS_PICTURE_HEIGHT = 512 };

typedef struct ps_video {
    rt_cycle field_start, picture_start, field_end;
    uint64_t line_zero, fine_end; /* fine: the start of the field's first line, and its own end */
    uint32_t line_length, hblank_length; /* fine */
    uint32_t period;                     /* of a field in this mode, to the nearest cycle */
    uint32_t is_odd_field;               /* always, unless it is interlaced */
    uint32_t has_raised;                 /* the GPU's own interrupt */
    uint32_t tears, torn_field;          /* fields torn in close succession, and the last of them */
    uint32_t unused;
    rt_cycle checked_until; /* for tearing */
} ps_video;

typedef struct ps ps;

extern const rt_model ps_models[PS_MODELS];

/* Lines are counted from `line_zero`. */
static inline uint32_t ps_line_at(const ps_video *video, rt_cycle cycle)
{
    return (uint32_t)((RT_MAX(cycle << PS_FINE, video->line_zero) - video->line_zero) /
                      video->line_length);
}

static inline rt_cycle ps_from_fine(uint64_t fine)
{
    return (fine + (1 << PS_FINE) - 1) >> PS_FINE;
}

static inline rt_cycle ps_line_start(const ps_video *video, uint32_t line)
{
    return ps_from_fine(video->line_zero + (uint64_t)line * video->line_length);
}

static inline bool ps_is_tall(const ps_display *display)
{
    return display->mode & PS_DISPLAY_TALL && display->mode & PS_DISPLAY_INTERLACED;
}

/* Resets the GPU too, and leaves its display on, in the model's mode. */
void ps_reset_video(ps *board);
void ps_run_video(ps *board, rt_cycle due);
rt_beam ps_beam(const ps *board);
/* The pixels on a line of the picture, and the part of VRAM that holds it. That may wrap. */
uint32_t ps_display_width(const ps_display *display);
ps_box ps_display_box(const ps_display *display);
/* The whole dots in a line, blank included. This follows the mode at once. */
uint32_t ps_dots_a_line(const ps_display *display);

/* picture.c. What is on display, into the machine's picture. */
void ps_take_picture(ps *board);

/* tearing.c. Judges the drawing up to `until`. Call it before the display changes. */
void ps_check_tearing(ps *board, rt_cycle until);

#endif
