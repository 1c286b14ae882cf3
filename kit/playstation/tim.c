/* TIM pictures: two words of header, a palette if the flags say so, and the pixels. */
#include "hardware.h"

#include <stddef.h>

enum { TIM_MARK = 0x10, HEADER_WORDS = 2, DEPTH_BITS = 7, HAS_PALETTE = 8, DEPTH_16 = 2 };
enum { PALETTE_ALIGNMENT = 16, PAGE_TEXELS = 256 };

/* A box of VRAM's 16-bit cells. */
typedef struct kit_block {
    unsigned bytes;
    unsigned short x, y, width, height;
    unsigned cells[];
} kit_block;

/* Whether it is all within `room` bytes, and has a free place in VRAM. */
static int kit_block_fits(const kit_block *block, long room)
{
    if (room < (long)sizeof *block)
        return 0;
    int right = block->x + block->width;
    int bottom = block->y + block->height;
    int is_under_a_buffer = block->y % BUFFER_ROWS >= KIT_SCREEN_HEIGHT &&
                            block->y % BUFFER_ROWS + block->height <= BUFFER_ROWS;
    int is_on_font = right > FONT_X && block->x < FONT_X + FONT_WIDTH && bottom > FONT_Y &&
                     block->y < FONT_Y + FONT_ROWS + FONT_PALETTES;
    return block->width && block->height && right <= VRAM_WIDTH && bottom <= VRAM_HEIGHT &&
           (block->x >= KIT_SCREEN_WIDTH || is_under_a_buffer) && !is_on_font &&
           2L * block->width * block->height <= room - (long)sizeof *block;
}

static void kit_upload_block(const kit_block *block)
{
    unsigned words = (block->width * block->height + 1U) / 2;
    kit_start_upload(kit_pair(block->x, block->y), kit_pair(block->width, block->height));
    for (unsigned word = 0; word < words; ++word)
        GP0 = block->cells[word];
}

int kit_load_tim(kit_image *image, const void *tim, long size)
{
    const unsigned *header = tim;
    long room = size - HEADER_WORDS * (long)sizeof *header;
    if (room < 0 || (size_t)tim % sizeof *header || header[0] != TIM_MARK)
        return 0;
    unsigned depth = header[1] & DEPTH_BITS;
    const kit_block *palette = NULL;
    const kit_block *pixels = (const kit_block *)&header[HEADER_WORDS];
    if (header[1] & HAS_PALETTE) {
        palette = pixels;
        if (!kit_block_fits(palette, room) || palette->x % PALETTE_ALIGNMENT ||
            palette->bytes > (unsigned long)room || palette->bytes % sizeof *header)
            return 0;
        room -= (long)palette->bytes;
        pixels = (const kit_block *)&header[HEADER_WORDS + palette->bytes / sizeof *header];
    }
    if (depth > DEPTH_16 || (depth < DEPTH_16 && !palette) || !kit_block_fits(pixels, room))
        return 0;
    int width = pixels->width << (DEPTH_16 - depth);
    int u = pixels->x % PAGE_WIDTH << (DEPTH_16 - depth);
    int v = pixels->y % PAGE_ROWS;
    if (u + width > PAGE_TEXELS || v + pixels->height > PAGE_TEXELS)
        return 0;

    unsigned char was_still = kit_screen_is_still;
    kit_screen_is_still = 0;
    if (palette)
        kit_upload_block(palette);
    kit_upload_block(pixels);
    kit_screen_is_still = was_still;
    image->width = width;
    image->height = pixels->height;
    image->page = kit_page_at(pixels->x, pixels->y, depth);
    image->texture = (palette ? kit_palette_at(palette->x, palette->y) : 0) | v << 8 | u;
    return 1;
}
