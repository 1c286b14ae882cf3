/* The SAM's tile scroller: a whole mode 4 screen, two pixels a step. docs/kit-sam.md is its manual.
 *
 *     kit_open_level(0);
 *     for (;;) {
 *         kit_wait();
 *         kit_show_level();
 *         kit_add_sprite(x, y, HERO);
 *         kit_scroll(1);
 *     }
 *
 * The level comes from `rastertime-art sam-level`. It takes pages 3 to 31, and HMPR. */
#ifndef KIT_SCROLLER_H
#define KIT_SCROLLER_H

enum { KIT_MAX_SPRITES = 16 };
/* It draws nothing, but its 16 by 16 pixels are erased like any sprite's: draw your own there. */
enum { KIT_BLANK_SPRITE = 63 };

/* The level's pixel at the left of the screen, as of the last kit_scroll; and the most it can be.
 */
extern unsigned kit_view_x, kit_last_view_x;

/* Sets the palette and the policy KIT_HOLD, and then jumps. Call it once. */
void kit_open_level(unsigned x);

/* Draws every buffer afresh with the screen off, as a pause. */
void kit_jump_to(unsigned x);

/* For the next kit_scroll. `x` is the level's, and `y` the screen's. Lower sprites are in front. */
void kit_add_sprite(int x, unsigned char y, unsigned char picture);

/* Draws the next picture, from -7 to 7 steps to the right of the last. Call it once a frame. */
void kit_scroll(signed char steps);

/* Shows that picture. Call it straight after kit_wait. */
void kit_show_level(void);

/* The front tile at a pixel of the level, as Tiled's map numbers it; 0 for none, or outside. */
unsigned kit_tile_at(unsigned x, unsigned char y);

#endif
