/* Each call, direct and polled, against what it should leave in the hardware. */
#include "video.h"

enum { GUARD = 0xFE, AREA = 0x80F0 };

static unsigned char is_polled;

/* The polled write starts at once after the LCD is switched on, on the line whose STAT misleads. */
#define WRITE(call)                                                                                \
    do {                                                                                           \
        kit_access access = is_polled ? KIT_POLLED : kit_access_now();                             \
        LCDC |= is_polled;                                                                         \
        call;                                                                                      \
        kit_lcd_off(KIT_POLLED);                                                                   \
    } while (0)

static void expect_run(unsigned address, const unsigned char *from, unsigned bytes)
{
    expect(address - 1, GUARD);
    while (bytes--)
        expect(address++, *from++);
    expect(address, GUARD);
}

static void try_copy(unsigned bytes)
{
    kit_fill(KIT_DIRECT, AREA - 1, GUARD, bytes + 2);
    WRITE(kit_copy(access, AREA, source + 3, bytes));
    expect_run(AREA, source + 3, bytes);
}

static void try_rectangle(unsigned char x, unsigned char y, unsigned char width,
                          unsigned char height, unsigned stride)
{
    unsigned address = KIT_LOW_MAP;
    kit_fill(KIT_DIRECT, KIT_LOW_MAP, GUARD, 1025);
    WRITE(kit_write_map(access, KIT_LOW_MAP, x, y, width, height, source, stride));
    for (unsigned char row = 0; row < KIT_MAP_SIDE; ++row) {
        unsigned char down = (row - y) & 31;
        const unsigned char *cells = source + down * stride;
        for (unsigned char column = 0; column < KIT_MAP_SIDE; ++column) {
            unsigned char across = (column - x) & 31;
            expect(address++, across < width && down < height ? cells[across] : GUARD);
        }
    }
    expect(address, GUARD);
}

static void try_dma(unsigned char misalignment)
{
    const unsigned char *from = source + (-(unsigned)source & 15) + misalignment;
    kit_fill(KIT_DIRECT, AREA - 1, GUARD, 20 * KIT_TILE_BYTES + 2);
    WRITE(kit_dma(access, AREA, from, 20));
    expect_run(AREA, from, 20 * KIT_TILE_BYTES);
    /* A copy straight after a transfer that is still going on. */
    WRITE((kit_start_dma(access, AREA, from + 16, 10),
           kit_copy(access, AREA + 160, from + 176, 160)));
    expect_run(AREA, from + 16, 20 * KIT_TILE_BYTES);
}

static void try_stopping_dma(void)
{
    const unsigned char *from = source + (-(unsigned)source & 15);
    unsigned char left;
    kit_fill(KIT_DIRECT, AREA - 1, GUARD, 100 * KIT_TILE_BYTES + 2);
    WRITE((kit_start_dma(access, AREA, from, 100), left = kit_stop_dma(access)));
    wrong += !left == (is_polled && kit_has_colour()) || kit_dma_tiles_left();
    expect_run(AREA, from, (100 - left) * KIT_TILE_BYTES);
}

static void try_registers(unsigned char seed)
{
    WRITE(kit_move_background(access, seed, 2));
    WRITE(kit_move_window(access, seed, 4));
    WRITE(kit_set_shades(access, KIT_SECOND_OBJECT_SHADES, seed));
    WRITE(kit_change_display(access, 0x7F, seed));
    expect(0xFF43, seed);
    expect(0xFF42, 2);
    expect(0xFF4B, seed + 7);
    expect(0xFF4A, 4);
    expect(0xFF49, seed);
    expect(0xFF40, seed);
    WRITE(kit_set_cell(access, kit_window_map(), 33, 2, seed));
    expect((seed & KIT_WINDOW_HIGH_MAP ? KIT_HIGH_MAP : KIT_LOW_MAP) + 65, seed);

    kit_objects[39].tile = seed;
    WRITE(kit_send_objects(access));
    WRITE(kit_set_object(access, 3, (const kit_object *)(source + seed)));
    expect(OAM + 39 * 4 + 2, seed);
    for (unsigned char index = 0; index < 4; ++index)
        expect(OAM + 12 + index, seed + index);

    WRITE(kit_set_colours(access, KIT_OBJECT_PALETTE(0), (const unsigned *)(source + seed), 32));
    for (unsigned char index = 0; index < 64 && kit_has_colour(); ++index) {
        KIT_REGISTER(0xFF6A) = index;
        expect(0xFF6B, seed + index);
    }
}

static void take_all_of_vblank(void)
{
    while (LY >= 144)
        continue;
}

static void try_scopes(void)
{
    unsigned char entered = 0;
    kit_lcd_on();
    KIT_WITH_LCD_OFF(outer)
    {
        KIT_WITH_LCD_OFF(inner) kit_fill(inner, AREA, 1, 1);
        KIT_WITH_VRAM_BANK(1)
        {
            kit_fill(outer, AREA, 2, 1);
            expect(AREA, 2);
            if (++entered)
                break;
        }
        expect(AREA, 1);
        if (checks)
            break;
    }
    wrong += entered != kit_has_colour() || !(LCDC & 0x80);

    /* After a late frame, kit_wait would return at once, far from VBlank. */
    kit_wait();
    SPIN(1200);
    KIT_IN_VBLANK(access) kit_fill(access, AREA, 3, 8);
    wrong += kit_policy != KIT_RUN_ON;

    kit_set_handler(kit_on_vblank, take_all_of_vblank);
    kit_send_objects(KIT_POLLED);
    kit_clear_screen();
    kit_set_handler(kit_on_vblank, 0);

    /* A masked access leaves interrupts disabled, though a tick is due. */
    KIT_MASK();
    entered = kit_ticks;
    kit_copy(KIT_POLLED | KIT_MASKED, AREA, source, sizeof source);
    kit_fill_map(KIT_POLLED | KIT_MASKED, KIT_LOW_MAP, 0, 0, 2, 9, 0);
    kit_set_object(KIT_POLLED | KIT_MASKED, 0, kit_objects);
    kit_send_objects(KIT_POLLED | KIT_MASKED);
    kit_set_colours(KIT_POLLED | KIT_MASKED, 0, (const unsigned *)source, 4);
    kit_move_background(KIT_POLLED | KIT_MASKED, 0, 0);
    wrong += entered != kit_ticks;
    KIT_UNMASK();
}

void main(void)
{
    begin();
    kit_lcd_off(KIT_POLLED);
    for (unsigned char pass = 0; pass < 2; ++pass) {
        is_polled = pass ? 0x80 : 0;
        for (unsigned char bytes = 0; bytes < 30; ++bytes)
            try_copy(bytes);
        for (unsigned bytes = 255; bytes < 275; bytes += 3)
            try_copy(bytes);
        try_rectangle(30, 29, 3, 6, 300);
        try_rectangle(57, 60, 20, 18, 40);
        try_rectangle(1, 1, 32, 32, 32);
        try_rectangle(4, 4, 0, 4, 1);
        try_rectangle(4, 4, 5, 0, 1);
        try_dma(0);
        try_dma(5);
        try_stopping_dma();
        try_registers(pass ? 0x51 : 0x2B);
    }
    try_scopes();
    finish();
}
