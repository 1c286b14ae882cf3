/* The two ordering tables, what goes in them, and the flip.
 *
 * A packet's first word has the count of the rest in its top byte, and the next packet's address
 * below. The game fills one table while DMA sends the other. */
#include "hardware.h"

#include <stddef.h>

enum { PACKET_WORDS = 16384, ADDRESS_BITS = 0xFFFFFF, END_OF_LIST = 0xFFFFFF };
enum { FILL_WORDS = 3, BOX_WORDS = 3, SPRITE_WORDS = 5, LETTER_WORDS = 4 };

typedef struct kit_table {
    unsigned first[1 + AREA_WORDS + FILL_WORDS];
    unsigned depths[KIT_DEPTHS];
    unsigned packets[PACKET_WORDS];
} kit_table;

unsigned kit_left_out;

static kit_table kit_tables[2];
static kit_table *kit_filling;
static unsigned *kit_free, *kit_free_end;

static unsigned kit_address_of(const unsigned *packet)
{
    return (size_t)packet & ADDRESS_BITS;
}

static void kit_take_next_table(void)
{
    kit_table *table = &kit_tables[kit_filling == kit_tables];
    table->depths[0] = END_OF_LIST;
    for (unsigned depth = 1; depth < KIT_DEPTHS; ++depth)
        table->depths[depth] = kit_address_of(&table->depths[depth - 1]);
    kit_filling = table;
    kit_free = table->packets;
    kit_free_end = table->packets + PACKET_WORDS;
}

/* Links a packet in, and returns its words; or NULL, if the table is full. */
static inline unsigned *kit_new_packet(int words, unsigned depth)
{
    if (kit_free_end - kit_free <= words) {
        if (kit_filling) {
            ++kit_left_out;
            return NULL;
        }
        kit_take_next_table();
    }
    unsigned *packet = kit_free;
    unsigned *link = &kit_filling->depths[depth < KIT_DEPTHS ? depth : KIT_DEPTHS - 1];
    kit_free += 1 + words;
    *packet = COMMAND(words, *link);
    *link = kit_address_of(packet);
    return packet + 1;
}

/* The GPU has eleven bits for a place, so what is far off the screen would come round on to it. */
static inline int kit_is_seen(int x, int y, int width, int height)
{
    return x < KIT_SCREEN_WIDTH && y < KIT_SCREEN_HEIGHT && x > -width && y > -height;
}

/* Cuts a span that is seen down to the screen. */
static void kit_clip(int *start, int *length, int limit)
{
    if (*start < 0) {
        *length += *start;
        *start = 0;
    }
    if (*length > limit - *start)
        *length = limit - *start;
}

void kit_box(int x, int y, int width, int height, unsigned colour, unsigned depth)
{
    if (width <= 0 || height <= 0 || !kit_is_seen(x, y, width, height))
        return;
    unsigned *words = kit_new_packet(BOX_WORDS, depth);
    if (!words)
        return;
    kit_clip(&x, &width, KIT_SCREEN_WIDTH);
    kit_clip(&y, &height, KIT_SCREEN_HEIGHT);
    words[0] = COMMAND(GP0_BOX, colour & COLOUR_BITS);
    words[1] = kit_pair(x, y);
    words[2] = kit_pair(width, height);
}

void kit_sprite(const kit_image *image, int x, int y, unsigned depth)
{
    int width = image->width;
    int height = image->height;
    unsigned *words = kit_is_seen(x, y, width, height) ? kit_new_packet(SPRITE_WORDS, depth) : NULL;
    if (!words)
        return;
    words[0] = image->page;
    words[1] = COMMAND(GP0_RAW_SPRITE, 0);
    words[2] = kit_pair(x, y);
    words[3] = image->texture;
    words[4] = kit_pair(width, height);
}

void kit_letter(char letter, int x, int y, unsigned colour)
{
    enum { HALVES = 0x7F7F7F, ODD_BITS = 0x010101 };
    if (letter == ' ' || !kit_is_seen(x, y, KIT_LETTER_WIDTH, KIT_LETTER_HEIGHT))
        return;
    unsigned *words = kit_new_packet(LETTER_WORDS, 0);
    if (!words)
        return;
    words[0] = kit_page_at(FONT_X, FONT_Y, 0);
    /* A texture keeps its own brightness at 128. */
    words[1] = COMMAND(GP0_SMALL_SPRITE, (colour >> 1 & HALVES) + (colour & ODD_BITS));
    words[2] = kit_pair(x, y);
    words[3] = kit_texture_of(letter, CLEAR_GROUND);
}

static void kit_send_table(kit_table *table, unsigned buffer)
{
    unsigned *fill = &table->first[1 + AREA_WORDS];
    table->first[0] =
        COMMAND(AREA_WORDS + FILL_WORDS, kit_address_of(&table->depths[KIT_DEPTHS - 1]));
    kit_make_area(&table->first[1], buffer);
    fill[0] = COMMAND(GP0_FILL, kit_background & COLOUR_BITS);
    fill[1] = kit_pair(0, (int)buffer * BUFFER_ROWS);
    fill[2] = kit_pair(KIT_SCREEN_WIDTH, KIT_SCREEN_HEIGHT);
    /* The compiler must have stored it all before DMA starts. */
    __asm__ volatile("" : : : "memory");
    GPU_DMA_ADDRESS = kit_address_of(table->first);
    GPU_DMA_BLOCKS = 0;
    GPU_DMA_CONTROL = DMA_SENDS_LIST;
}

unsigned char kit_swap_buffers(void)
{
    kit_screen_is_still = 0;
    GP1 = COMMAND(GP1_DISPLAY_START, kit_drawn_buffer * BUFFER_ROWS << 10);
    if (kit_draw_instruments)
        kit_draw_instruments();
    if (!kit_filling)
        kit_take_next_table();
    kit_drawn_buffer ^= 1;
    kit_send_table(kit_filling, kit_drawn_buffer);
    kit_take_next_table();
    return kit_elapsed;
}
