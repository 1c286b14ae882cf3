/* The PlayStation's registers and kernel calls, as psx-spx gives them, and what the files of this
 * folder share. */
#ifndef KIT_HARDWARE_H
#define KIT_HARDWARE_H

#include "port.h"

#define IO(address) (*(volatile unsigned *)(address))
#define I_STAT IO(0x1F801070)
#define I_MASK IO(0x1F801074)
#define GPU_DMA_ADDRESS IO(0x1F8010A0)
#define GPU_DMA_BLOCKS IO(0x1F8010A4)
#define GPU_DMA_CONTROL IO(0x1F8010A8)
#define DPCR IO(0x1F8010F0)
#define COUNTER_VALUE(index) IO(0x1F801100 + 16 * (index))
#define COUNTER_MODE(index) IO(0x1F801104 + 16 * (index))
#define GP0 IO(0x1F801810)
#define GP1 IO(0x1F801814)
#define GPUSTAT GP1

enum { IRQ_VBLANK = 1, COUNTS_LINES = 0x100 };
enum { DPCR_GPU_ON = 0x800, DMA_BUSY = 1 << 24, DMA_SENDS_LIST = DMA_BUSY | 0x401 };
enum { GPU_PAL = 1 << 20, GPU_INTERLACED = 1 << 22, GPU_READY = 1 << 26 | 1 << 28 };

/* Commands, each in the top byte of its first word. */
#define COMMAND(code, rest) ((unsigned)(code) << 24 | (rest))
enum {
    GP0_CLEAR_CACHE = 0x01,
    GP0_FILL = 0x02,
    GP0_BOX = 0x60,
    GP0_RAW_SPRITE = 0x65,
    GP0_SMALL_SPRITE = 0x74,
    GP0_UPLOAD = 0xA0,
    GP0_PAGE = 0xE1,
    GP0_AREA_START = 0xE3,
    GP0_AREA_END = 0xE4,
    GP0_OFFSET = 0xE5
};
enum {
    GP1_RESET = 0,
    GP1_DISPLAY_OFF = 3,
    GP1_DMA,
    GP1_DISPLAY_START,
    GP1_COLUMNS,
    GP1_LINES,
    GP1_MODE
};
enum { COLOUR_BITS = 0xFFFFFF, PAGE_DRAWS_ON_DISPLAY = 0x400 };

/* VRAM. The two buffers are at the left, one over the other. The font's letters are 8 by 8, in 8
 * rows, at four bits; under them is a palette with a clear ground, and one with a black ground. */
enum { VRAM_WIDTH = 1024, VRAM_HEIGHT = 512, BUFFER_ROWS = 256, PAGE_WIDTH = 64, PAGE_ROWS = 256 };
enum { FONT_X = 960, FONT_Y = 256, FONT_WIDTH = 16, FONT_ROWS = 64, FONT_PALETTES = 2 };
enum { CLEAR_GROUND, BLACK_GROUND };

static inline unsigned kit_pair(int x, int y)
{
    return (unsigned)y << 16 | (unsigned short)x;
}

static inline unsigned kit_page_at(unsigned x, unsigned y, unsigned depth)
{
    return COMMAND(GP0_PAGE,
                   PAGE_DRAWS_ON_DISPLAY | depth << 7 | y / PAGE_ROWS << 4 | x / PAGE_WIDTH);
}

static inline unsigned kit_palette_at(unsigned x, unsigned y)
{
    return (y << 6 | x >> 4) << 16;
}

static inline void kit_await_gpu(void)
{
    while ((GPUSTAT & GPU_READY) != GPU_READY)
        continue;
}

/* The line and dot counters have another clock than the processor's, so a reading can catch one as
 * it changes. It is believed if it is just past the one before. */
static inline unsigned short kit_steady_count(unsigned index)
{
    enum { JUST_PAST = 16 };
    unsigned short first = COUNTER_VALUE(index);
    unsigned short second = COUNTER_VALUE(index);
    if (index == KIT_LINES ? first == second : (unsigned short)(second - first) < JUST_PAST)
        return second;
    return COUNTER_VALUE(index);
}

/* tick.c. While the screen is still, nothing else is using the GPU, and the interrupt draws the
 * instruments. Once it flips, the flip does. */
extern void (*volatile kit_draw_instruments)(void);
extern volatile unsigned char kit_screen_is_still;

/* screen.c */
enum { AREA_WORDS = 3 };
/* The buffer that the GPU is drawing in, or drew in last. */
extern unsigned kit_drawn_buffer;
void kit_make_area(unsigned words[AREA_WORDS], unsigned buffer);
/* The GPU then takes the pixels, two to a word. */
void kit_start_upload(unsigned place, unsigned size);

/* letters.c */
void kit_upload_font(void);
/* A sprite's third word. */
unsigned kit_texture_of(char letter, unsigned ground);

/* draw.c */
void kit_letter(char letter, int x, int y, unsigned colour);

/* kernel.s */

typedef struct kit_handler {
    struct kit_handler *next;
    void (*second)(int result);
    int (*first)(void);
    unsigned unused;
} kit_handler;

void kit_enter_critical_section(void);
void kit_exit_critical_section(void);
void kit_init_pad(volatile void *first, unsigned first_size, volatile void *second,
                  unsigned second_size);
void kit_start_reading_pads(void);
int kit_open(const char *name, unsigned mode);
long kit_read(int file, void *buffer, long size);
int kit_close(int file);
void kit_change_clear_pad(int acknowledges);
void kit_enqueue_handler(unsigned priority, kit_handler *handler);
void kit_change_clear_counter(unsigned counter, int acknowledges);

#endif
