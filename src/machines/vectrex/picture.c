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

static void light(uint8_t *picture, int x, int y, unsigned level)
{
    if (x < 0 || x >= WIDTH || y < 0 || y >= HEIGHT)
        return;
    uint8_t *pixel = &picture[((size_t)y * WIDTH + (size_t)x) * 3];
    memset(pixel, (int)RT_MAX(*pixel, RT_MIN(level, 255U)), 3);
}

/* The spot is shared among four pixels, and is a little wider than one. */
static void light_spot(uint8_t *picture, int x, int y, unsigned level)
{
    if (x < 0 || y < 0)
        return;
    for (int corner = 0; corner < 4; corner++) {
        int across = corner % 2 ? x % ONE : ONE - x % ONE;
        int down = corner / 2 ? y % ONE : ONE - y % ONE;
        light(picture, x / ONE + corner % 2, y / ONE + corner / 2,
              level * (unsigned)RT_MIN(2 * across * down / ONE, ONE) / ONE);
    }
}

void vectrex_paint(vectrex *board, const rt_stroke *stroke, unsigned brightness)
{
    int x = (int)(stroke->from_x * ONE) - ONE / 2;
    int y = (int)(stroke->from_y * ONE) - ONE / 2;
    int64_t across = (int)(stroke->to_x * ONE) - ONE / 2 - x;
    int64_t down = (int)(stroke->to_y * ONE) - ONE / 2 - y;
    int64_t steps = RT_MAX(RT_MAX(across, -across), RT_MAX(down, -down)) * 2 / ONE + 1;
    clear(board);
    for (int64_t step = 0; step <= steps; step++)
        light_spot(board->machine.picture, x + (int)(across * step / steps),
                   y + (int)(down * step / steps), DIMMEST + brightness);
}

/* A program that stops before it draws leaves the field before on the screen. */
void vectrex_end_picture(vectrex *board)
{
    vectrex_end_stroke(board);
    if (vectrex_is_drawing(board) && !board->machine.stopped[0])
        clear(board);
    board->has_drawn = false;
}
