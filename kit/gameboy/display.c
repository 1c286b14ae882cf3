/* The display's registers, and the scopes. A register is read and written back only with interrupts
 * disabled, or by one instruction, so no handler's change is undone. */
#include "hardware.h"

enum { WINDOW_LEFT = 7 };

static unsigned char kit_games_policy;

void kit_hold(void)
{
    kit_games_policy = kit_policy;
    kit_policy = KIT_HOLD;
}

void kit_end_hold(void)
{
    kit_policy = kit_games_policy;
}

unsigned char kit_lcd_off(kit_access access)
{
    unsigned char control;
    kit_trust_stat();
    kit_enter_vblank(access);
    control = LCDC;
    LCDC = control & ~LCDC_ON;
    kit_leave(access);
    return control & LCDC_ON;
}

void kit_lcd_on(void)
{
    __asm__("ld hl, #0xFF40\n set 7, (hl)");
    kit_pause();
}

unsigned char kit_select_bank(unsigned char bank)
{
    VBK = bank;
    return !bank || kit_has_colour();
}

void kit_change_display(kit_access access, unsigned char off, unsigned char on)
{
    off = ~off | LCDC_ON;
    kit_enter(access);
    LCDC = (LCDC & off) | on;
    kit_leave(access);
}

void kit_move_background(kit_access access, unsigned char x, unsigned char y)
{
    kit_enter(access);
    SCX = x;
    SCY = y;
    kit_leave(access);
}

void kit_move_window(kit_access access, unsigned char x, unsigned char y)
{
    x += WINDOW_LEFT;
    kit_enter(access);
    WX = x;
    WY = y;
    kit_leave(access);
}

void kit_set_shades(kit_access access, unsigned char palette, unsigned char shades)
{
    volatile unsigned char *target = &BGP + palette;
    kit_enter(access);
    *target = shades;
    kit_leave(access);
}
