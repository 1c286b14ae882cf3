/* The Game Boy's video hardware. Include kit.h, not this. docs/kit-gameboy.md is the manual.
 *
 *     KIT_WITH_LCD_OFF(access) kit_write_tiles(access, 0, tiles, TILE_COUNT);
 *     KIT_IN_VBLANK(access) kit_move_background(access, x, y);
 *     kit_write_tiles(KIT_POLLED, 5, spark, 1);
 *
 * The display locks its memory while it draws, and a write is then lost. So every write takes an
 * access, which says how it is known to land. */
#ifndef KIT_VIDEO_H
#define KIT_VIDEO_H

/* Access */

typedef unsigned char kit_access;

enum {
    KIT_POLLED = 0, /* at any time: the write waits for the display */
    KIT_MASKED = 1, /* add this in a handler or under `di`, or the write may enable interrupts */
    KIT_DIRECT = 2  /* your word that it is VBlank, or that the LCD is off; it is not checked */
};

/* A direct access for the present VBlank, or for as long as the LCD stays off. A write that ends
 * after that is trapped, unless KIT_RELEASE is defined. */
#ifdef KIT_RELEASE
#define kit_access_now() ((kit_access)KIT_DIRECT)
#else
#define kit_access_now() kit_checked_access()
#endif

/* Scopes. Each governs one statement or block. Leave it by its end or `break`. */

/* Takes the place of kit_wait, and always waits for a new field. */
#define KIT_IN_VBLANK(access)                                                                      \
    KIT_SCOPE((kit_hold(), kit_wait(), kit_end_hold(), 0), (void)kit_saved)                        \
    KIT_ONCE(kit_access access = kit_access_now())

/* An LCD that was off already is left off. */
#define KIT_WITH_LCD_OFF(access)                                                                   \
    KIT_SCOPE(kit_lcd_off(KIT_POLLED), kit_saved ? kit_lcd_on() : (void)0)                         \
    KIT_ONCE(kit_access access = kit_access_now())

/* Where there is no colour there is no bank 1, and the block is skipped. */
#define KIT_WITH_VRAM_BANK(bank)                                                                   \
    KIT_SCOPE(KIT_REGISTER(0xFF4F), KIT_REGISTER(0xFF4F) = kit_saved)                              \
    KIT_ONCE(kit_is_open = kit_select_bank(bank))

/* Waits for VBlank, with no need of an interrupt. Returns whether the LCD was on. */
unsigned char kit_lcd_off(kit_access access);
/* It is a pause, as by kit_pause. */
void kit_lcd_on(void);

/* KEY1 is there only while a Game Boy Color runs a cartridge that was made for it. */
#define kit_has_colour() (KIT_REGISTER(0xFF4D) != 0xFF)

/* VRAM. A source is never in VRAM itself. */

enum { KIT_TILE_BYTES = 16, KIT_MAP_SIDE = 32 };
#define KIT_VRAM 0x8000U
#define KIT_LOW_MAP 0x9800U
#define KIT_HIGH_MAP 0x9C00U

void kit_copy(kit_access access, unsigned to, const void *from, unsigned bytes);
void kit_fill(kit_access access, unsigned to, unsigned char value, unsigned bytes);

/* A slot is 0 to 383. */
#define kit_tile_address(slot) (KIT_VRAM + (slot) * (unsigned)KIT_TILE_BYTES)
#define kit_write_tiles(access, slot, pixels, count)                                               \
    kit_copy(access, kit_tile_address(slot), pixels, (count) * (unsigned)KIT_TILE_BYTES)

/* A rectangle of up to 32 by 32, which wraps at the map's edges. Its rows are `stride` bytes apart
 * in `cells`. In bank 1 the cells are attributes. */
void kit_write_map(kit_access access, unsigned map, unsigned char x, unsigned char y,
                   unsigned char width, unsigned char height, const void *cells, unsigned stride);
void kit_fill_map(kit_access access, unsigned map, unsigned char x, unsigned char y,
                  unsigned char width, unsigned char height, unsigned char cell);
#define kit_set_cell(access, map, x, y, cell) kit_fill_map(access, map, x, y, 1, 1, cell)

/* VRAM DMA of up to 128 tiles: all at once if direct, and one in each HBlank if polled. The
 * processor copies them where there is no colour, or if either address is not a multiple of 16. */
void kit_dma(kit_access access, unsigned to, const void *from, unsigned char tiles);
/* The same, but a polled one goes on after the call. Until it ends, keep both banks as they are. */
void kit_start_dma(kit_access access, unsigned to, const void *from, unsigned char tiles);
unsigned char kit_dma_tiles_left(void);
/* Returns the tiles that were left. */
unsigned char kit_stop_dma(kit_access access);

/* The background and the window */

enum {
    KIT_BACKGROUND = 0x01,
    KIT_OBJECTS = 0x02,
    KIT_TALL_OBJECTS = 0x04,
    KIT_BACKGROUND_HIGH_MAP = 0x08,
    KIT_LOW_TILES = 0x10, /* cells 0 to 127 are those slots, and not 256 to 383 */
    KIT_WINDOW = 0x20,
    KIT_WINDOW_HIGH_MAP = 0x40
};

/* Switches some of those off and some on, and leaves the rest alone. */
void kit_change_display(kit_access access, unsigned char off, unsigned char on);
#define kit_show(access, parts) kit_change_display(access, 0, parts)
#define kit_hide(access, parts) kit_change_display(access, parts, 0)

#define kit_background_map()                                                                       \
    (KIT_REGISTER(0xFF40) & KIT_BACKGROUND_HIGH_MAP ? KIT_HIGH_MAP : KIT_LOW_MAP)
#define kit_window_map() (KIT_REGISTER(0xFF40) & KIT_WINDOW_HIGH_MAP ? KIT_HIGH_MAP : KIT_LOW_MAP)

void kit_move_background(kit_access access, unsigned char x, unsigned char y);
/* In pixels from the screen's top left. */
void kit_move_window(kit_access access, unsigned char x, unsigned char y);

/* Objects */

typedef struct kit_object {
    unsigned char y, x, tile, attributes;
} kit_object;

/* An object at the screen's top left has this x and y. One whose y is 0 is hidden. */
enum { KIT_OBJECT_LEFT = 8, KIT_OBJECT_TOP = 16, KIT_OBJECT_COUNT = 40 };

/* Attributes, of objects and of cells. The low three bits are the colour palette. */
enum {
    KIT_BANK_1 = 0x08,
    KIT_SECOND_SHADES = 0x10,
    KIT_FLIP_X = 0x20,
    KIT_FLIP_Y = 0x40,
    KIT_BACKGROUND_IN_FRONT = 0x80
};

/* The shadow of OAM, which is plain memory. All are hidden at first. */
extern kit_object kit_objects[KIT_OBJECT_COUNT];
/* Copies it to OAM, by DMA. That would blank the objects of two lines, so polled waits for VBlank.
 */
void kit_send_objects(kit_access access);
/* Writes one straight to OAM, and not to the shadow. */
void kit_set_object(kit_access access, unsigned char number, const kit_object *object);

/* Palettes */

/* Without colour: four shades, from 0 for white to 3 for black. */
enum { KIT_BACKGROUND_SHADES, KIT_OBJECT_SHADES, KIT_SECOND_OBJECT_SHADES };
#define KIT_SHADES(a, b, c, d) ((unsigned char)((a) | (b) << 2 | (c) << 4 | (d) << 6))
void kit_set_shades(kit_access access, unsigned char palette, unsigned char shades);

/* With it: eight palettes of four colours for the background, and eight for objects. `first` is one
 * of these two, plus 0 to 3. The run stays within the 32 colours of its kind. */
#define KIT_BACKGROUND_PALETTE(number) ((number)*4)
#define KIT_OBJECT_PALETTE(number) (32 + (number)*4)
#define KIT_RGB(red, green, blue) ((red) | (green) << 5 | (blue) << 10) /* each 0 to 31 */
void kit_set_colours(kit_access access, unsigned char first, const unsigned *colours,
                     unsigned char count);

/* What those macros use. The inner loop is the one that `break` leaves. */
#define KIT_SCOPE(open, close)                                                                     \
    for (unsigned char kit_saved = (open), kit_is_open = 1; kit_is_open; (close), kit_is_open = 0)
#define KIT_ONCE(start) for (start; kit_is_open; kit_is_open = 0)
kit_access kit_checked_access(void);
void kit_hold(void);
void kit_end_hold(void);
unsigned char kit_select_bank(unsigned char bank);

#endif
