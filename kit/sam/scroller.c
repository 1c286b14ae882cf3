/* The scroller's calls. They choose a buffer, and scroller_draw.s does the drawing. */
#include "port.h"

#include <string.h>

KIT_PORT(kit_hmpr, 251);
KIT_PORT(kit_vmpr, 252);

enum { TABLES_PAGE = 3, FIRST_BUFFER_PAGE = 16, BUFFERS = 8, MODE_4 = 0x60, SCREEN_OFF = 0x80 };
enum { SCREEN_COLUMNS = 16, LEVEL_ROWS = 12, TILE_SIDE = 16, ROWS = 192, PICTURES = 256 };

#define TABLES_AS_LOADED ((unsigned char *)0x8000)
#define TABLES ((unsigned char *)0xE000)

/* Above every buffer. */
extern const unsigned kit_level_columns;
extern const unsigned char kit_level_palette[], kit_level_numbers[], kit_level_map[];
void kit_draw_level(unsigned place);

void kit_set_palette(const unsigned char *colours);

extern unsigned char kit_sprite_count;
unsigned kit_view_x, kit_last_view_x;

static unsigned char kit_has_moved, kit_is_still, kit_is_blanked;

static unsigned char kit_page_of(unsigned char x)
{
    return FIRST_BUFFER_PAGE + (x & (TILE_SIDE - 2));
}

static void kit_draw_at(unsigned x)
{
    kit_hmpr = kit_page_of((unsigned char)x);
    kit_draw_level(x / 2);
}

void kit_open_level(unsigned x)
{
    unsigned char piece[128];
    kit_border_port = SCREEN_OFF;
    for (unsigned at = 0; at < 0x2000; at += sizeof piece) {
        kit_hmpr = TABLES_PAGE;
        memcpy(piece, TABLES_AS_LOADED + at, sizeof piece);
        for (unsigned char buffer = 0; buffer < BUFFERS; buffer++) {
            kit_hmpr = FIRST_BUFFER_PAGE + 2 * buffer;
            memcpy(TABLES + at, piece, sizeof piece);
        }
    }
    kit_set_palette(kit_level_palette);
    kit_last_view_x = (kit_level_columns - SCREEN_COLUMNS) * TILE_SIDE;
    kit_policy = KIT_HOLD;
    kit_jump_to(x);
}

/* Any eight places in a row that include the view's will do. */
void kit_jump_to(unsigned x)
{
    kit_border_port = SCREEN_OFF;
    kit_view_x = x < kit_last_view_x ? x & ~1U : kit_last_view_x;
    x = kit_view_x < TILE_SIDE ? 0 : kit_view_x - (TILE_SIDE - 2);
    kit_sprite_count = 0;
    for (unsigned char buffer = 0; buffer < BUFFERS; buffer++, x += 2)
        kit_draw_at(x);
    kit_hmpr = kit_page_of((unsigned char)kit_view_x);
    kit_is_blanked = kit_has_moved = 1;
    kit_is_still = 0;
    kit_pause();
}

/* A view that stays where it is has no other buffer, so kit_show_level draws ahead of the beam. */
void kit_scroll(signed char steps)
{
    unsigned char sprites = kit_sprite_count;
    signed char by = steps < 0 ? -2 : 2;
    unsigned end = steps < 0 ? 0 : kit_last_view_x;
    unsigned char left = steps < 0 ? -steps : steps;
    if (left >= BUFFERS)
        left = BUFFERS - 1;
    kit_is_still = !left || kit_view_x == end;
    if (kit_is_still)
        return;
    for (kit_sprite_count = 0; kit_view_x += by, --left && kit_view_x != end;)
        kit_draw_at(kit_view_x);
    kit_sprite_count = sprites;
    kit_draw_at(kit_view_x);
    kit_sprite_count = 0;
    kit_has_moved = 1;
}

void kit_show_level(void)
{
    if (kit_has_moved) {
        kit_has_moved = 0;
        kit_vmpr = MODE_4 | kit_page_of((unsigned char)kit_view_x);
    }
    if (kit_is_blanked) {
        kit_is_blanked = 0;
        kit_end_bar();
    }
    if (kit_is_still) {
        kit_is_still = 0;
        kit_draw_at(kit_view_x);
        kit_sprite_count = 0;
    }
}

unsigned kit_tile_at(unsigned x, unsigned char y)
{
    x /= TILE_SIDE;
    if (x >= kit_level_columns || y >= ROWS)
        return 0;
    const unsigned char *low = kit_level_numbers + kit_level_map[x * LEVEL_ROWS + y / TILE_SIDE];
    return low[0] | (unsigned)low[PICTURES] << 8;
}
