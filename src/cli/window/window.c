/* `play`: the window, and the loop that keeps it to the machine's own speed. */
#define SDL_MAIN_HANDLED
#include "cli/arguments.h"
#include "cli/window/controls.h"
#include "cli/window/meter.h"

enum { LEAST_SIDE = 600, FAST_FORWARD = 8, NOTICE_MS = 1500 };

/* In seconds. A host that falls further behind than this does not try to catch up. */
static const double longest_lag = 0.1;

static const char keys_text[] =
    "F9: pause · F10: step · Tab, held: fast-forward · F2: save state · "
    "F4: load it · F11: lend those keys to the machine · F12: quit\n";

typedef struct player {
    const arguments *parsed;
    rt_options options, resumed; /* of the first game, and of those that F4 starts */
    rt_game *game;
    SDL_Window *window;
    SDL_Surface *strip_surface;
    controls host;
    meter strip;
    char state_path[FILENAME_MAX];
    const char *notice;
    uint32_t notice_ends;
    bool is_paused, is_fast, must_step, must_quit, has_saved, lends_keys;
} player;

static void notify(player *at, const char *notice, const rt_error *cause)
{
    at->notice = notice;
    at->notice_ends = SDL_GetTicks() + NOTICE_MS;
    if (cause)
        fprintf(stderr, "rastertime: %s\n", cause->message);
}

static void save_state(player *at)
{
    rt_error error = {
        "no state was saved: the game has stopped, or a recording starts from that file"};
    bool is_needed = at->parsed->record && rt_game_uses_file(at->game, at->state_path);
    bool saved = !is_needed && !rt_view_game(at->game)->stopped &&
                 rt_finish_game_frame(at->game, &error) &&
                 rt_save_game(at->game, at->state_path, NULL, NULL, &error);
    notify(at, saved ? "saved" : "not saved", saved ? NULL : &error);
    at->has_saved |= saved;
    if (saved)
        printf("Saved %s.\n", at->state_path);
}

static void load_state(player *at)
{
    rt_error error = {"a state cannot be loaded while recording; start from it with --state"};
    /* Until one is saved, it goes back to the state that it started from. */
    at->resumed.state = at->options.state && !at->has_saved ? at->options.state : at->state_path;
    rt_game *loaded = at->parsed->record ? NULL : rt_start_game(&at->resumed, &error);
    notify(at, loaded ? "loaded" : "not loaded", loaded ? NULL : &error);
    if (!loaded)
        return;
    rt_game_free(at->game);
    at->game = loaded;
    at->must_step = true;
    SDL_zeroa(at->host.holders);
}

/* A machine may have keys of the same names as the window's own. */
static void lend_keys(player *at)
{
    at->lends_keys = !at->lends_keys;
    at->is_fast = false;
    notify(at, at->lends_keys ? "keys lent" : "keys back", NULL);
}

/* False if the event is for the game. */
static bool take_own_event(player *at, const SDL_Event *event)
{
    bool is_key = event->type == SDL_KEYDOWN || event->type == SDL_KEYUP;
    SDL_Keycode key = is_key ? event->key.keysym.sym : SDLK_UNKNOWN;
    SDL_Keycode struck = event->type == SDL_KEYDOWN && !event->key.repeat ? key : SDLK_UNKNOWN;
    if (event->type == SDL_QUIT || struck == SDLK_F12)
        at->must_quit = true;
    else if (struck == SDLK_F11)
        lend_keys(at);
    else if (at->lends_keys)
        return false;
    else if (key == SDLK_TAB && (struck || at->is_fast))
        at->is_fast = event->type == SDL_KEYDOWN;
    else if (struck == SDLK_F9 || struck == SDLK_PAUSE)
        at->is_paused = !at->is_paused;
    else if (key == SDLK_F10 && event->type == SDL_KEYDOWN)
        at->is_paused = at->must_step = true;
    else if (struck == SDLK_F2)
        save_state(at);
    else if (struck == SDLK_F4)
        load_state(at);
    else
        return is_key && event->key.repeat;
    return true;
}

static void take_event(player *at, const SDL_Event *event)
{
    if (!take_own_event(at, event))
        take_control_event(&at->host, at->game, event);
}

static const char *status_of(const player *at)
{
    if (at->notice && !SDL_TICKS_PASSED(SDL_GetTicks(), at->notice_ends))
        return at->notice;
    if (rt_view_game(at->game)->stopped)
        return "stopped";
    return at->is_paused ? "paused" : at->is_fast ? "fast" : at->parsed->record ? "recording" : "";
}

/* In the picture's pixels. */
static int meter_height(const rt_game_view *view)
{
    return (int)view->width * METER_HEIGHT / METER_WIDTH;
}

static void draw(player *at)
{
    const rt_game_view *view = rt_view_game(at->game);
    int width = (int)view->width;
    int height = (int)view->height;
    SDL_Surface *screen = SDL_GetWindowSurface(at->window);
    SDL_Surface *picture = SDL_CreateRGBSurfaceWithFormatFrom((void *)view->picture, width, height,
                                                              24, width * 3, SDL_PIXELFORMAT_RGB24);
    SDL_Surface *converted =
        screen && picture ? SDL_ConvertSurface(picture, screen->format, 0) : NULL;
    if (converted) {
        int scale =
            SDL_max(SDL_min(screen->w / width, screen->h / (height + meter_height(view))), 1);
        SDL_Rect above = {(screen->w - width * scale) / 2, 0, width * scale, height * scale};
        SDL_Rect below = {above.x, above.h, above.w, meter_height(view) * scale};
        draw_meter(&at->strip, view, status_of(at), at->strip_surface);
        SDL_FillRect(screen, NULL, 0);
        SDL_BlitScaled(converted, NULL, screen, &above);
        SDL_BlitScaled(at->strip_surface, NULL, screen, &below);
        SDL_UpdateWindowSurface(at->window);
    }
    SDL_FreeSurface(converted);
    SDL_FreeSurface(picture);
}

static double now(void)
{
    return (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency();
}

/* A game that has crashed stays on the screen; one that has run its length does not. */
static bool run_window(player *at, rt_error *error)
{
    double due = now();
    while (!at->must_quit) {
        for (SDL_Event event; SDL_PollEvent(&event);)
            take_event(at, &event);
        const rt_game_view *view = rt_view_game(at->game);
        int fields = at->must_step ? 1 : at->is_paused ? 0 : at->is_fast ? FAST_FORWARD : 1;
        at->must_step = false;
        for (int field = 0; field < fields && !view->has_ended; field++) {
            if (!rt_play_field(at->game, error))
                return false;
            feed_meter(&at->strip, view);
        }
        at->must_quit |= view->has_ended && (!view->stopped || at->options.fields ||
                                             at->options.seconds != 0 || at->options.input);
        draw(at);
        due = SDL_max(due + 1 / view->fields_per_second, now() - longest_lag);
        double early = due - now();
        if (early > 0)
            SDL_Delay((uint32_t)(early * 1000));
    }
    return true;
}

static bool open_window(player *at, rt_error *error)
{
    const rt_game_view *view = rt_view_game(at->game);
    int side = (int)SDL_max(view->width, view->height);
    int scale = (LEAST_SIDE + side - 1) / side;
    char title[256];
    SDL_snprintf(title, sizeof title, "%s (%s) - Rastertime", at->options.program, view->model);
    SDL_SetMainReady();
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return FAIL(error, "play: no window could be opened: %s", SDL_GetError());
    /* With no display, SDL falls back on drawing for nobody. */
    if (SDL_strcmp(SDL_GetCurrentVideoDriver(), "offscreen") == 0 && !SDL_getenv("SDL_VIDEODRIVER"))
        return FAIL(error, "play: there is no display to open a window on");
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
    SDL_StopTextInput();
    at->window = SDL_CreateWindow(
        title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, (int)view->width * scale,
        ((int)view->height + meter_height(view)) * scale, SDL_WINDOW_RESIZABLE);
    at->strip_surface =
        SDL_CreateRGBSurfaceWithFormat(0, METER_WIDTH, METER_HEIGHT, 32, SDL_PIXELFORMAT_RGB888);
    return (at->window && at->strip_surface) ||
           FAIL(error, "play: no window could be opened: %s", SDL_GetError());
}

static bool claim_recording(const player *at, rt_error *error)
{
    const char *path = at->parsed->record;
    if (path && rt_game_uses_file(at->game, path))
        return FAIL(error, "%s: this is an input of the run, and will not be overwritten", path);
    return !path || claim_file(path, at->parsed->force, error);
}

static bool play_and_save(player *at, rt_error *error)
{
    const char *recording = at->parsed->record;
    const rt_outputs *outputs = &at->options.outputs;
    if (!open_window(at, error) || !claim_recording(at, error))
        return false;
    write_controls(at->game, stdout);
    fputs(keys_text, stdout);
    fflush(stdout);
    bool played = run_window(at, error) && rt_finish_game_frame(at->game, error);
    /* What F2 has saved is not replaced by wherever the player then wandered. */
    const char *state = at->has_saved ? NULL : outputs->state;
    if (!rt_save_game(at->game, state, outputs->screenshot, recording, error) || !played)
        return false;
    if (recording)
        printf("Wrote %s; --input replays it.\n", recording);
    return true;
}

int play(const arguments *parsed, rt_error *error)
{
    const rt_options *options = &parsed->options;
    player at = {.parsed = parsed, .options = *options, .resumed = *options};
    if (parsed->record && options->input) {
        (void)FAIL(error, "give --record or --input, not both");
        return EXIT_BAD_INPUT;
    }
    const char *state = options->outputs.state;
    SDL_snprintf(at.state_path, sizeof at.state_path, "%s%s", state ? state : options->program,
                 state ? "" : ".state");
    at.resumed.save = at.resumed.input = NULL;
    at.game = rt_start_game(&at.options, error);
    int status = at.game && play_and_save(&at, error) ? EXIT_SUCCESS : EXIT_BAD_INPUT;
    if (status == EXIT_SUCCESS && rt_view_game(at.game)->stopped) {
        (void)FAIL(error, "%s: %s", options->program, rt_view_game(at.game)->stopped);
        status = EXIT_STOPPED;
    }
    rt_game_free(at.game);
    SDL_FreeSurface(at.strip_surface);
    SDL_Quit();
    return status;
}
