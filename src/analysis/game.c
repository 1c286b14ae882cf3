/* Playing a game, and its live figures. */
#include "analysis/game.h"

#include "core/host.h"

static bool start(void *context, rt_error *error)
{
    rt_game *game = context;
    const rt_options *options = game->setup.options;
    rt_subject *subject = &game->subject;
    if (!rt_load_setup(game->heap, options, &game->setup, error))
        return false;
    if (game->setup.models.count > 1)
        return RT_FAIL(error, "--model: a game is played on one model at a time");
    if (!rt_start_subject(game->heap, &game->setup, game->setup.models.items[0], subject, error))
        return false;
    if (!options->fields && options->seconds == 0)
        subject->fields = RT_MAX_FIELDS;
    rt_machine *machine = subject->run->machine;
    const rt_model *model = machine->model;
    machine->picture = rt_new_picture(model, game->heap);
    subject->run->input.counts_frames |= !options->input;
    game->measured = rt_start_pass(subject->run, &subject->program);
    game->pace = RT_MAX(options->pace, 1);
    game->view = (rt_game_view){
        machine->type->title,       model->name,
        machine->type->buttons,     (double)model->clock_hz / model->cycles_per_field,
        model->picture_width,       model->picture_height,
        .picture = machine->picture};
    return true;
}

rt_game *rt_start_game(const rt_options *options, rt_error *error)
{
    rt_game *game = rt_new_owner(sizeof *game, error);
    if (game)
        game->setup.options = options;
    return rt_fill_owner(game, start, error);
}

void rt_game_free(rt_game *game)
{
    rt_free_owner(game);
}

const rt_game_view *rt_view_game(const rt_game *game)
{
    return &game->view;
}

void rt_set_game_button(rt_game *game, unsigned button, bool down)
{
    uint64_t bit = UINT64_C(1) << button % 64;
    uint64_t *word = &game->down.words[button / 64];
    game->pressed.words[button / 64] |= down && !(*word & bit) ? bit : 0;
    *word = down ? *word | bit : *word & ~bit;
}

/* The cost of the last field. A poll that began and ended in it, other than the loop's usual wait,
 * is taken for a device wait. */
static uint64_t busy_cycles(const rt_tracker *tracker, uint32_t usual_site)
{
    const rt_timeline *timeline = &tracker->timeline;
    const rt_path *paths = tracker->paths.list.items;
    size_t charge = timeline->charges.count;
    uint64_t cycles = 0;
    for (size_t i = timeline->spans.count;
         i-- && timeline->spans.items[i].field + 1 == tracker->field;) {
        const rt_wait *wait = rt_wait_number(timeline, timeline->spans.items[i].wait);
        bool is_for_device = wait && wait->ended && wait->first_field == wait->last_field &&
                             !wait->halted && wait->site != usual_site;
        for (uint32_t k = 0; k < timeline->spans.items[i].charge_count; k++) {
            rt_charge spent = timeline->charges.items[--charge];
            const rt_path *path = &paths[spent.path];
            path = path->kind == RT_PATH_STOLEN ? &paths[path->parent] : path;
            cycles += path->kind == RT_PATH_WAIT && !is_for_device ? 0 : spent.cycles;
        }
    }
    return cycles;
}

/* The load is of this very frame. Drops need the judge, which runs a second behind. */
static void update_figures(rt_game *game)
{
    rt_measurement *measured = game->measured;
    const rt_model *model = measured->tracker.model;
    rt_game_view *view = &game->view;
    rt_frame *frames = measured->frames.frames.list.items;
    size_t count = measured->frames.frames.list.count;
    if (count != game->paced_frames) {
        rt_set_pace(frames, count, model, game->setup.options->pace, game->heap);
        game->paced_frames = count;
        game->pace = frames[count - 1].pace;
        view->dropped = 0;
        for (size_t i = 0; i < count; i++)
            view->dropped += frames[i].dropped;
    }
    view->has_new_frame = rt_frame_clock_ticks(&game->clock, &measured->tracker);
    game->cost += busy_cycles(&measured->tracker, game->clock.site);
    double load = (double)game->cost / game->pace / rt_period_now(&measured->tracker);
    view->load = view->has_new_frame ? load : RT_MAX(load, view->load);
    game->cost = view->has_new_frame ? 0 : game->cost;
}

static bool play_field(void *context, rt_error *error)
{
    rt_game *game = context;
    rt_run *run = game->subject.run;
    rt_game_view *view = &game->view;
    (void)error;
    for (size_t word = 0; word < RT_COUNT(game->down.words); word++)
        run->input.held.words[word] = game->down.words[word] | game->pressed.words[word];
    if (game->measured->ticks)
        game->pressed = (rt_buttons){{0}};
    const rt_machine *machine = run->machine;
    rt_cycle start = machine->type->now(machine);
    if (rt_measure_field(game->measured))
        update_figures(game);
    else
        view->has_ended = true;
    if (machine->model->has_own_period && !view->has_ended)
        view->fields_per_second =
            machine->model->clock_hz / (double)RT_MAX(machine->type->now(machine) - start, 1);
    else if (machine->model->video_modes)
        view->fields_per_second =
            machine->model->clock_hz / (double)rt_period_now(&game->measured->tracker);
    view->fields = run->field;
    view->stopped = run->stopped ? run->stopped : run->input.failure;
    view->stopped = view->stopped ? view->stopped : rt_limit_reached(game->measured);
    view->has_ended |= view->stopped || run->field == game->subject.fields;
    return true;
}

bool rt_play_field(rt_game *game, rt_error *error)
{
    return game->view.has_ended || rt_heap_guard(game->heap, play_field, game, error);
}

bool rt_finish_game_frame(rt_game *game, rt_error *error)
{
    while ((!game->measured->ticks || !game->view.fields) && !game->view.stopped &&
           !game->subject.run->input.ended)
        if (!rt_heap_guard(game->heap, play_field, game, error))
            return false;
    return true;
}

bool rt_game_uses_file(const rt_game *game, const char *path)
{
    const rt_symbols *symbols = &game->subject.symbols;
    return rt_is_among_files(path, game->setup.paths.items, game->setup.paths.count) ||
           rt_is_among_files(path, symbols->paths.items, symbols->paths.count);
}
