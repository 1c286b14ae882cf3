/* The strip below the picture: the budget bar, the last few seconds of it, and the figures. */
#ifndef RT_CLI_WINDOW_METER_H
#define RT_CLI_WINDOW_METER_H

#include "rastertime/rastertime.h"

#include <SDL.h>

/* In its own units, which the caller scales. */
enum { METER_WIDTH = 160, METER_HEIGHT = 30 };

typedef struct meter {
    double loads[METER_WIDTH]; /* a ring */
    unsigned frames;
} meter;

/* Call after each field. */
void feed_meter(meter *strip, const rt_game_view *view);
void draw_meter(const meter *strip, const rt_game_view *view, const char *status,
                SDL_Surface *surface);

#endif
