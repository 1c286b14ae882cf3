/* The kit on the PlayStation, for gcc. Include kit.h, not this. docs/kit-playstation.md is the
 * manual.
 *
 * The tick is the vertical blank, taken through the kernel's chains. The bar is a row of boxes. */
#ifndef KIT_MACHINE_H
#define KIT_MACHINE_H

#define KIT_PLAYSTATION 1

#define KIT_RGB(red, green, blue) ((red) | (green) << 8 | (blue) << 16)
enum {
    KIT_WHITE = KIT_RGB(255, 255, 255),
    KIT_RED = KIT_RGB(240, 56, 40),
    KIT_GREEN = KIT_RGB(80, 216, 120),
    KIT_BLUE = KIT_RGB(64, 120, 248),
    KIT_YELLOW = KIT_RGB(248, 216, 64)
};

/* VSync(-1) is the fields since kit_start, and VSync(1) is kit_lines_used. VSync(0) is kit_wait,
 * held for a new field; VSync(n) is the same, at a pace of n. They return the lines used before the
 * wait. */
#define VSync(mode)                                                                                \
    __extension__({                                                                                \
        int kit_mode = (mode);                                                                     \
        kit_mode < 0    ? (int)kit_blanks                                                          \
        : kit_mode == 1 ? (int)kit_lines_used()                                                    \
                        : (kit_hold(kit_mode), kit_wait(), kit_end_hold());                        \
    })

/* The root counters, by what they count. KIT_DOTS and KIT_CYCLES are both counter 0. */
typedef enum kit_counter { KIT_DOTS, KIT_LINES, KIT_EIGHT_CYCLES, KIT_CYCLES = 4 } kit_counter;

/* Chooses what it counts, and starts it from 0. */
void kit_start_counter(kit_counter counter);
/* Resetting KIT_LINES does not disturb VSync or the bar. */
void kit_reset_counter(kit_counter counter);
unsigned kit_read_counter(kit_counter counter);
/* The counts since an earlier reading. It is right across a wrap, up to 65,535. */
unsigned kit_counter_span(kit_counter counter, unsigned earlier);

/* The screen */

enum { KIT_SCREEN_WIDTH = 320, KIT_SCREEN_HEIGHT = 240, KIT_DEPTHS = 64 };
enum { KIT_LETTER_WIDTH = 6, KIT_LETTER_HEIGHT = 10 };

/* A TIM that is in VRAM. */
typedef struct kit_image {
    int width, height;
    unsigned page, texture; /* as the GPU takes them */
} kit_image;

/* What each frame is cleared to; black at first. */
extern unsigned kit_background;
/* Boxes, sprites and letters that were left out, for their frame was full. */
extern unsigned kit_left_out;

/* For a game that chooses KIT_PAL or KIT_NTSC itself, before kit_start. */
void kit_set_region(unsigned char region);
/* Sets up the GPU, in the region that it was in. Call it before any of what follows. */
void kit_clear_screen(void);

/* Copies a TIM of 4, 8 or 16 bits, aligned to a word, to its place in VRAM. Returns 0 if it is not
 * one, does not fit a texture page, or lies on the screen's buffers or the font. */
int kit_load_tim(kit_image *image, const void *tim, long size);

/* These go in the frame's ordering table. Depth 0 is the front; of one depth, the first is. */
void kit_box(int x, int y, int width, int height, unsigned colour, unsigned depth);
void kit_sprite(const kit_image *image, int x, int y, unsigned depth);
/* Capitals, at depth 0. It takes %d, %u, %x, %c, %s and %%, with a width such as %3d or %02u, and
 * \n. Returns the x of a next letter. */
int kit_print(int x, int y, unsigned colour, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Waits until the GPU has drawn the last frame's table. */
void kit_finish_drawing(void);

/* In place of kit_wait. It shows the last frame in a blank, and has the GPU draw this one while the
 * game makes the next. Returns kit_elapsed. */
#define kit_flip() (kit_finish_drawing(), VSync(0), kit_swap_buffers())

/* The pad */

enum {
    KIT_SELECT = 0x0001,
    KIT_START = 0x0008,
    KIT_UP = 0x0010,
    KIT_RIGHT = 0x0020,
    KIT_DOWN = 0x0040,
    KIT_LEFT = 0x0080,
    KIT_L2 = 0x0100,
    KIT_R2 = 0x0200,
    KIT_L1 = 0x0400,
    KIT_R1 = 0x0800,
    KIT_TRIANGLE = 0x1000,
    KIT_CIRCLE = 0x2000,
    KIT_CROSS = 0x4000,
    KIT_SQUARE = 0x8000
};

/* Has the kernel read the pads in each blank. Call it once, after kit_start. */
void kit_start_pads(void);
/* The buttons that were held at the last blank, in port 0 or 1; none if it has no pad. */
unsigned kit_pad(unsigned port);

/* The disc */

enum { KIT_SECTOR_BYTES = 2048 };
enum { KIT_NO_FILE = -1, KIT_NO_ROOM = -2, KIT_READ_FAILED = -3 };

/* Reads a file such as "art/ball.tim", after kit_start. The buffer is aligned to a word, and has
 * room for the file in whole sectors. Returns its size, or one of the failures. It is a pause. */
long kit_load_file(const char *path, void *buffer, long room);

/* What the macros use. */

extern volatile unsigned kit_blanks;
void kit_hold(int pace);
int kit_end_hold(void);
unsigned char kit_swap_buffers(void);
void kit_bar(unsigned colour);
void kit_end_bar(void);

#define KIT_CODE_UNIT unsigned
#define KIT_RETURN_CODE 0x03E00008
#define KIT_CALL(object) __asm__ volatile("jal %0" : : "i"(&(object)) : "$31", "memory")

#endif
