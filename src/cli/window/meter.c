/* Drawing the meter. */
#include "cli/window/meter.h"

enum { MARGIN = 2, BAR_TOP = 9, BAR_HEIGHT = 5, BUDGET_WIDTH = 104, HISTORY_BUDGET = 9 };
enum { GLYPH_WIDTH = 3, GLYPH_HEIGHT = 5, GLYPH_PITCH = 4 };
/* Blue and orange, which colour blindness does not confuse. */
enum { PAPER = 0x181820, TRACK = 0x383844, INK = 0xE8E8E8, FITS = 0x56B4E9, LATE = 0xF07818 };

/* An octal digit for each row. */
static unsigned glyph_of(char character)
{
    static const uint16_t digits[] = {075557, 026227, 071747, 071317, 055711,
                                      074717, 074757, 071122, 075757, 075717};
    static const uint16_t letters[] = {025755, 065656, 034443, 065556, 074647, 074644, 034553,
                                       055755, 072227, 011152, 055655, 044447, 057755, 065555,
                                       025552, 065644, 025573, 065655, 034216, 072222, 055557,
                                       055552, 055775, 055255, 055222, 071247};
    int capital = SDL_toupper((unsigned char)character);
    if (capital >= '0' && capital <= '9')
        return digits[capital - '0'];
    if (capital >= 'A' && capital <= 'Z')
        return letters[capital - 'A'];
    return capital == '%' ? 051245 : 0;
}

static void fill(SDL_Surface *surface, int x, int y, int width, int height, uint32_t colour)
{
    SDL_FillRect(surface, &(SDL_Rect){x, y, width, height}, colour);
}

static void draw_text(SDL_Surface *surface, int x, const char *text, uint32_t colour)
{
    enum { DOTS = GLYPH_WIDTH * GLYPH_HEIGHT };
    for (; *text; text++, x += GLYPH_PITCH)
        for (int dot = 0; dot < DOTS; dot++)
            if (glyph_of(*text) >> (DOTS - 1 - dot) & 1)
                fill(surface, x + dot % GLYPH_WIDTH, MARGIN + dot / GLYPH_WIDTH, 1, 1, colour);
}

void feed_meter(meter *strip, const rt_game_view *view)
{
    if (view->has_new_frame)
        strip->loads[strip->frames++ % METER_WIDTH] = view->load;
}

static int length_of(double load, int budget, int most)
{
    return load > 0 ? (int)SDL_min(load * budget + 1, most) : 0;
}

void draw_meter(const meter *strip, const rt_game_view *view, const char *status,
                SDL_Surface *surface)
{
    enum { WIDTH = METER_WIDTH - 2 * MARGIN, BOTTOM = METER_HEIGHT - 1 };
    char text[32];
    fill(surface, 0, 0, METER_WIDTH, METER_HEIGHT, PAPER);
    SDL_snprintf(text, sizeof text, "%3.0f%%", SDL_min(view->load * 100, 999));
    draw_text(surface, MARGIN, text, view->load > 1 ? LATE : INK);
    SDL_snprintf(text, sizeof text, "dropped %u", view->dropped);
    draw_text(surface, MARGIN + 6 * GLYPH_PITCH, text, view->dropped ? LATE : INK);
    draw_text(surface, METER_WIDTH - 1 - (int)SDL_strlen(status) * GLYPH_PITCH, status, INK);

    fill(surface, MARGIN, BAR_TOP, WIDTH, BAR_HEIGHT, TRACK);
    fill(surface, MARGIN, BAR_TOP, length_of(view->load, BUDGET_WIDTH, WIDTH), BAR_HEIGHT,
         view->load > 1 ? LATE : FITS);
    fill(surface, MARGIN + BUDGET_WIDTH, BAR_TOP - 1, 1, BAR_HEIGHT + 2, INK);

    fill(surface, MARGIN, BOTTOM - HISTORY_BUDGET - 1, WIDTH, 1, TRACK);
    for (int x = 0; x < WIDTH; x++) {
        double load = strip->loads[(strip->frames + 2 * MARGIN + (unsigned)x) % METER_WIDTH];
        int height = length_of(load, HISTORY_BUDGET, HISTORY_BUDGET * 3 / 2);
        fill(surface, MARGIN + x, BOTTOM - height, 1, height, load > 1 ? LATE : FITS);
    }
}
