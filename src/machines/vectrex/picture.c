/* The picture of a field: its lit strokes, as smooth lines on black. */
#include "machines/vectrex/vectrex.h"

#include <string.h>

enum { WIDTH = VECTREX_PICTURE_WIDTH, HEIGHT = VECTREX_PICTURE_HEIGHT };
enum { DIMMEST = 128, ONE = 256 }; /* a stroke's least level; a pixel, in fixed point */

static void clear(vectrex *board)
{
    if (!board->has_drawn)
        memset(board->machine.picture, 0, (size_t)WIDTH * HEIGHT * 3);
    board->has_drawn = true;
}

/* `share` is of a pixel's area, in which the spot counts twice. */
static inline void light(uint8_t *picture, unsigned x, unsigned y, unsigned level, unsigned share)
{
    if (x >= WIDTH || y >= HEIGHT)
        return;
    uint8_t *pixel = &picture[((size_t)y * WIDTH + x) * 3];
    unsigned lit = RT_MIN(level * RT_MIN(2 * share / ONE, (unsigned)ONE) / ONE, 255U);
    if (lit > *pixel)
        memset(pixel, (int)lit, 3);
}

/* The spot is shared among four pixels, and is a little wider than one. */
static void light_spot(uint8_t *picture, unsigned x, unsigned y, unsigned level)
{
    unsigned right = x % ONE;
    unsigned below = y % ONE;
    light(picture, x / ONE, y / ONE, level, (ONE - right) * (ONE - below));
    light(picture, x / ONE + 1, y / ONE, level, right * (ONE - below));
    light(picture, x / ONE, y / ONE + 1, level, (ONE - right) * below);
    light(picture, x / ONE + 1, y / ONE + 1, level, right * below);
}

void vectrex_paint(vectrex *board, const rt_stroke *stroke, unsigned brightness)
{
    int x = (int)(stroke->from_x * ONE) - ONE / 2;
    int y = (int)(stroke->from_y * ONE) - ONE / 2;
    int64_t across = (int)(stroke->to_x * ONE) - ONE / 2 - x;
    int64_t down = (int)(stroke->to_y * ONE) - ONE / 2 - y;
    int64_t steps = RT_MAX(RT_MAX(across, -across), RT_MAX(down, -down)) * 2 / ONE + 1;
    clear(board);
    for (int64_t step = 0; step <= steps; step++) {
        int at_x = x + (int)(across * step / steps);
        int at_y = y + (int)(down * step / steps);
        if (at_x >= 0 && at_y >= 0)
            light_spot(board->machine.picture, (unsigned)at_x, (unsigned)at_y,
                       DIMMEST + brightness);
    }
}

/* A program that stops before it draws leaves the field before on the screen. */
void vectrex_end_picture(vectrex *board)
{
    vectrex_end_stroke(board);
    if (board->machine.picture && !board->machine.stopped[0])
        clear(board);
    board->has_drawn = false;
}
