/* Runs a program in a libretro core, as fast as it will go, with the picture and sound thrown away.
 *
 *   libretro_host CORE PROGRAM FIELDS [SCRIPT]
 *
 * The script is one of ours, so the peer plays what we play. A core's firmware and saves are in the
 * folder that LIBRETRO_SYSTEM names. */
#include "run/run.h"

#include <dlfcn.h>
#include <libretro.h>
#include <stdlib.h>

/* libretro's callbacks have no context. */
static uint32_t buttons;
static const char *const *button_names;

static void ignore_log(enum retro_log_level level, const char *format, ...)
{
    (void)level, (void)format;
}

static bool environment(unsigned command, void *data)
{
    if (command == RETRO_ENVIRONMENT_GET_CAN_DUPE)
        *(bool *)data = true;
    else if (command == RETRO_ENVIRONMENT_GET_LOG_INTERFACE)
        ((struct retro_log_callback *)data)->log = ignore_log;
    else if (command == RETRO_ENVIRONMENT_GET_SYSTEM_DIRECTORY ||
             command == RETRO_ENVIRONMENT_GET_SAVE_DIRECTORY)
        return (*(const char **)data = getenv("LIBRETRO_SYSTEM"));
    else
        return command == RETRO_ENVIRONMENT_SET_PIXEL_FORMAT;
    return true;
}

static void ignore_picture(const void *data, unsigned width, unsigned height, size_t pitch)
{
    (void)data, (void)width, (void)height, (void)pitch;
}

static size_t ignore_sound(const int16_t *data, size_t count)
{
    (void)data;
    return count;
}

static void ignore_poll(void)
{
}

static int16_t read_input(unsigned port, unsigned device, unsigned index, unsigned id)
{
    /* In the order of RETRO_DEVICE_ID_JOYPAD_. */
    static const char *const names[][2] = {
        {"b", "cross"}, {"y", "square"}, {"select", ""}, {"start", ""},   {"up", ""},
        {"down", ""},   {"left", ""},    {"right", ""},  {"a", "circle"}, {"x", "triangle"},
        {"l1", ""},     {"r1", ""},      {"l2", ""},     {"r2", ""}};
    (void)index;
    if (port || device != RETRO_DEVICE_JOYPAD || id >= RT_COUNT(names))
        return 0;
    for (unsigned bit = 0; buttons >> bit; bit++)
        if (buttons >> bit & 1 && (rt_same_word(button_names[bit], names[id][0]) ||
                                   rt_same_word(button_names[bit], names[id][1])))
            return 1;
    return 0;
}

/* The core's own function of this name. */
#define CORE(name) (__extension__(__typeof__(name) *) dlsym(core, #name))

/* `ours` only reads the script, and is not run. */
static bool run_core(void *core, const rt_file *file, rt_run *ours, uint32_t fields)
{
    void (*run)(void) = CORE(retro_run);
    CORE(retro_set_environment)(environment);
    CORE(retro_set_video_refresh)(ignore_picture);
    CORE(retro_set_audio_sample_batch)(ignore_sound);
    CORE(retro_set_input_poll)(ignore_poll);
    CORE(retro_set_input_state)(read_input);
    CORE(retro_init)();
    if (!CORE(retro_load_game)(
            &(struct retro_game_info){file->path, file->bytes, file->size, NULL}))
        return false;
    for (uint32_t field = 0; field < fields; field++) {
        const rt_input *input = &ours->input;
        rt_decide_input(&ours->input, ours->machine, true);
        buttons = input->presses.count
                      ? (uint32_t)input->presses.items[input->presses.count - 1].buttons.words[0]
                      : 0;
        run();
    }
    return true;
}

typedef struct job {
    rt_heap *heap;
    char **words;
} job;

static bool play(void *context, rt_error *error)
{
    const job *work = context;
    uint32_t fields = (uint32_t)strtoul(work->words[3], NULL, 10);
    rt_file file;
    if (!rt_read_file(work->heap, work->words[2], &file, error))
        return false;
    const rt_machine_type *type = rt_choose_machine(&file, NULL, error);
    rt_media media = {.program = file};
    if (!type || (type->gather && !type->gather(work->heap, &media, error)))
        return false;
    rt_run *ours = rt_start_run(work->heap, type, &media, NULL, error);
    if (!ours ||
        !rt_load_input(ours->machine, &(rt_symbols){0}, work->words[4], &ours->input, error))
        return false;
    button_names = type->buttons;
    void *core = dlopen(work->words[1], RTLD_NOW);
    if (!core)
        return RT_FAIL(error, "%s", dlerror());
    return run_core(core, &file, ours, fields) ||
           RT_FAIL(error, "%s: the core did not load it", file.path);
}

int main(int argc, char **argv)
{
    rt_error error = {"usage: libretro_host CORE PROGRAM FIELDS [SCRIPT]"};
    job work = {rt_heap_new(), argv};
    bool done = argc >= 4 && rt_heap_guard(work.heap, play, &work, &error);
    if (!done)
        fprintf(stderr, "%s\n", error.message);
    rt_heap_free(work.heap);
    return done ? 0 : 2;
}
