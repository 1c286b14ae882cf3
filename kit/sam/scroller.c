/* The scroller's calls. They choose a buffer, and scroller_draw.s does the drawing. */
#include "port.h"

#include <string.h>

KIT_PORT(kit_hmpr, 251);
KIT_PORT(kit_vmpr, 252);

enum { TABLES_PAGE = 3, FIRST_BUFFER_PAGE = 16, BUFFERS = 8, SCREEN_OFF = 0x80 };
enum { SCREEN_COLUMNS = 16, LEVEL_ROWS = 12, TILE_SIDE = 16, ROWS = 192, PICTURES = 256 };

#define TABLES_AS_LOADED ((unsigned char *)0x8000)
#define TABLES ((unsigned char *)0xE000)

/* Above every buffer. */
extern const unsigned kit_level_columns;
extern const unsigned char kit_level_palette[], kit_level_numbers[], kit_level_map[];

void kit_draw_view(void);
void kit_set_palette(const unsigned char *colours);

extern unsigned char kit_sprite_count, kit_next_screen;
unsigned kit_view_x, kit_last_view_x;

static unsigned char kit_is_still, kit_is_blanked;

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
    x = x < kit_last_view_x ? x & ~1U : kit_last_view_x;
    kit_view_x = x < TILE_SIDE ? 0 : x - (TILE_SIDE - 2);
    kit_sprite_count = 0;
    for (unsigned char buffer = 0; buffer < BUFFERS; buffer++, kit_view_x += 2)
        kit_draw_view();
    kit_view_x = x;
    kit_draw_view();
    kit_is_blanked = 1;
    kit_is_still = 0;
    kit_pause();
}

/* Makes all the steps but the last, with no sprites. The buffer that is shown is eight away. */
static void kit_pass_over(signed char steps)
{
    unsigned char sprites = kit_sprite_count;
    signed char by = steps < 0 ? -2 : 2;
    unsigned end = steps < 0 ? 0 : kit_last_view_x;
    unsigned char left = steps < 0 ? -steps : steps;
    if (left >= BUFFERS)
        left = BUFFERS - 1;
    kit_sprite_count = 0;
    while (--left && kit_view_x != end && kit_view_x + by != end) {
        kit_view_x += by;
        kit_draw_view();
    }
    kit_sprite_count = sprites;
}

/* A view that stays where it is has no other buffer, so kit_show_level draws ahead of the beam. */
void kit_scroll(signed char steps)
{
    static signed char kit_steps;
    kit_steps = steps;
    if ((unsigned char)(kit_steps + 1) > 2)
        kit_pass_over(kit_steps);
    if (kit_steps < 0 && kit_view_x) {
        kit_view_x -= 2;
    } else if (kit_steps > 0 && kit_view_x != kit_last_view_x) {
        kit_view_x += 2;
    } else {
        kit_is_still = 1;
        return;
    }
    kit_draw_view();
}

void kit_show_level(void)
{
    kit_vmpr = kit_next_screen;
    if (kit_is_blanked) {
        kit_is_blanked = 0;
        kit_end_bar();
    }
    if (kit_is_still) {
        kit_is_still = 0;
        kit_draw_view();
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
