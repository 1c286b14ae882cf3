/* Reading the files that the options name, and switching a machine on. */
#include "analysis/setup.h"

#include "core/host.h"
#include "core/lines.h"
#include "run/firmware.h"
#include "run/state.h"

static bool read_input_file(rt_heap *heap, rt_setup *setup, const char *path, rt_file *file,
                            rt_error *error)
{
    if (path)
        *RT_PUSH(heap, setup->paths) = rt_format(heap, "%s", path);
    return !path || rt_read_file(heap, path, file, error);
}

/* Returns the machine that takes it, if the program is a disc past the limit on files. */
static const rt_machine_type *map_disc(rt_heap *heap, const rt_options *options, rt_file *file)
{
    const uint8_t *bytes = NULL;
    size_t size = 0;
    rt_error ignored;
    if (!rt_map_file(heap, options->program, &bytes, &size, &ignored) || size <= RT_MAX_FILE_BYTES)
        return NULL;
    *file = (rt_file){options->program, (uint8_t *)bytes, size};
    for (const rt_machine_type *const *type = rt_machine_types; *type; type++)
        if ((!options->machine || rt_same_word(options->machine, (*type)->name)) &&
            (*type)->recognises_disc && (*type)->recognises_disc(file))
            return *type;
    return NULL;
}

static bool read_program(rt_heap *heap, rt_setup *setup, rt_error *error)
{
    const rt_options *options = setup->options;
    rt_file *file = &setup->media.program;
    *RT_PUSH(heap, setup->paths) = rt_format(heap, "%s", options->program);
    if (rt_read_file(heap, options->program, file, error))
        setup->type = rt_choose_machine(file, options->machine, error);
    else
        setup->type = map_disc(heap, options, file);
    return rt_check_unwrapped(file, error) && setup->type;
}

static bool load_media(rt_heap *heap, rt_setup *setup, rt_error *error)
{
    const rt_options *options = setup->options;
    rt_media *media = &setup->media;
    media->folder = options->folder;
    media->is_raw = options->load;
    if (options->load && !options->machine)
        return RT_FAIL(error,
                       "--load needs --machine, for a plain binary does not say which it is for");
    if (options->load && !rt_parse_number(options->load, 16, &media->load_address))
        return RT_FAIL(error, "--load needs an address in hexadecimal, not `%s`", options->load);
    if (!read_program(heap, setup, error) ||
        !read_input_file(heap, setup, options->save, &media->save, error) ||
        !read_input_file(heap, setup, options->state, &setup->state, error))
        return false;
    if (!rt_find_firmware(heap, setup->type, options->firmware, &media->firmware, error))
        return false;
    for (unsigned i = 0; i < RT_MAX_FIRMWARE_PARTS; i++)
        if (media->firmware.parts[i].bytes)
            *RT_PUSH(heap, setup->paths) = media->firmware.parts[i].path;
    if (setup->type->gather && !setup->type->gather(heap, media, error))
        return false;
    for (size_t i = 0; i < media->companions.count; i++)
        *RT_PUSH(heap, setup->paths) = media->companions.items[i].path;
    if (options->input)
        *RT_PUSH(heap, setup->paths) = rt_format(heap, "%s", options->input);
    return true;
}

static bool choose_models(rt_heap *heap, rt_setup *setup, rt_error *error)
{
    const rt_machine_type *type = setup->type;
    const char *known = "all";
    for (unsigned i = type->model_count; i--;)
        known = rt_format(heap, "%s, %s", type->models[i].name, known);
    const char *list = setup->options->models;
    for (const char *name; (name = rt_next_item(heap, &list));) {
        size_t before = setup->models.count;
        for (const rt_model *model = type->models; model < type->models + type->model_count;
             model++)
            if (rt_same_word(name, "all") ? !model->by_name_only : rt_same_word(name, model->name))
                *RT_PUSH(heap, setup->models) = model;
        if (setup->models.count == before)
            return RT_FAIL(error, "--model: the %s has no model `%s`; choose from %s", type->title,
                           name, known);
    }
    const rt_model *usual = NULL;
    if (setup->state.bytes &&
        !(usual = rt_model_of_state(&setup->state, type, &setup->media, error)))
        return false;
    if (!setup->models.count)
        *RT_PUSH(heap, setup->models) = usual;
    return true;
}

bool rt_load_setup(rt_heap *heap, const rt_options *options, rt_setup *setup, rt_error *error)
{
    *setup = (rt_setup){.options = options};
    if (!options->program)
        return RT_FAIL(error, "no program was given");
    if (options->pace > RT_MAX_PACE)
        return RT_FAIL(error, "--pace is from 1 to %d", RT_MAX_PACE);
    if (options->save && options->state)
        return RT_FAIL(error, "give --save or --state, not both: a state holds the saved data too");
    return load_media(heap, setup, error) && choose_models(heap, setup, error);
}

static bool length_of_run(const rt_options *options, rt_run *run, uint32_t *fields, rt_error *error)
{
    enum { SHORT_FIELDS = 8 }; /* in the time of a usual one, at most */
    const rt_model *model = run->machine->model;
    double wanted = options->fields             ? options->fields
                    : run->input.script.has_end ? RT_MAX_FIELDS
                    : options->usual_fields     ? options->usual_fields
                                                : RT_DEFAULT_FIELDS;
    if (options->seconds != 0) {
        if (options->fields)
            return RT_FAIL(error, "give the length as --fields or as --seconds, not both");
        wanted = options->seconds * model->clock_hz / model->cycles_per_field + 0.5;
    }
    if (!(wanted >= 1 && wanted < RT_MAX_FIELDS + 1))
        return RT_FAIL(error, "a run is from 1 to %d fields long", RT_MAX_FIELDS);
    *fields = (uint32_t)wanted;
    /* A program that sets its own period may have far shorter fields, or longer. One that sets a
     * video mode has nearly the usual ones, and ends with the nearest. */
    if (options->seconds != 0 && (model->has_own_period || model->video_modes)) {
        double cycles = options->seconds * model->clock_hz;
        cycles -= model->has_own_period ? 0 : model->cycles_per_field / 2.0;
        run->last_cycle = run->first_cycle + (rt_cycle)RT_MAX(cycles, 1);
        wanted = model->has_own_period ? wanted * SHORT_FIELDS : wanted + wanted / 4 + 1;
        *fields = (uint32_t)RT_MIN(wanted, RT_MAX_FIELDS);
    }
    return true;
}

/* RT_NOWHERE if the firmware has no routine of that name. */
static rt_location routine_named(const rt_machine *machine, const char *name)
{
    for (rt_location at = 0; machine->type->routine_name && at < machine->location_count; at++) {
        const char *routine = machine->type->routine_name(machine, at);
        if (routine && rt_same_word(routine, name))
            return at;
    }
    return RT_NOWHERE;
}

static bool find_declared_wait(rt_program *program, const char *text, rt_error *error)
{
    const rt_symbol *symbol = rt_symbol_named(program->symbols, text);
    program->declared = symbol ? symbol->location : rt_parse_location(program->symbols, text);
    if (program->declared == RT_NOWHERE)
        program->declared = routine_named(program->machine, text);
    return program->declared != RT_NOWHERE ||
           RT_FAIL(error, "--wait: `%s` is neither a symbol nor an address of this program%s", text,
                   program->symbols->paths.count ? "" : "; no symbol file was found beside it");
}

bool rt_start_subject(rt_heap *heap, const rt_setup *setup, const rt_model *model,
                      rt_subject *subject, rt_error *error)
{
    const rt_options *options = setup->options;
    const char *program = setup->media.executable ? setup->media.executable : options->program;
    rt_run *run = subject->run = rt_start_run(heap, setup->type, &setup->media, model, error);
    if (!run || (setup->state.bytes && !rt_load_state(run, &setup->state, error)) ||
        !rt_load_symbols(heap, run->machine, program, options->symbols, &subject->symbols, error) ||
        !rt_load_input(run->machine, &subject->symbols, options->input, &run->input, error) ||
        !length_of_run(options, run, &subject->fields, error))
        return false;
    subject->program = rt_new_program(heap, run->machine, &subject->symbols);
    if (options->no_shortcuts)
        rt_take_no_shortcuts(run);
    return !options->wait || find_declared_wait(&subject->program, options->wait, error);
}
