/* The host's keyboard and game pads, mapped to a machine's buttons by their names. */
#ifndef RT_CLI_WINDOW_CONTROLS_H
#define RT_CLI_WINDOW_CONTROLS_H

#include "rastertime/rastertime.h"

#include <SDL.h>

enum { MOST_PADS = 2 };

typedef struct controls {
    SDL_GameController *pads[MOST_PADS];
    /* Several things can hold one button: a bit for each. */
    uint32_t holders[RT_MAX_BUTTONS];
} controls;

/* Passes a key, a pad's button or stick, or the plugging of a pad, on to the game. */
void take_control_event(controls *host, rt_game *game, const SDL_Event *event);
/* Says which keys are the machine's buttons, but for those that have the same name. */
void write_controls(const rt_game *game, FILE *out);

#endif
