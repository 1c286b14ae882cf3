/* rastertime-art vectrex-shapes. */
#include "command.h"
#include "vectrex/shapes.h"

enum { SCALE, TURNS, CMOC };

static bool run(const art_request *request, rt_error *error)
{
    const char *const *values = request->values;
    shape_form usual = {0};
    shape_list shapes = {0};
    shape_source source = {request->heap, .is_for_c = values[CMOC] != NULL};
    if ((values[SCALE] && !shape_set_form(&usual, "scale", values[SCALE], error)) ||
        (values[TURNS] && !shape_set_form(&usual, "turns", values[TURNS], error)) ||
        !shape_read(request->heap, request->input, usual, &shapes, error))
        return false;
    shape_write_line(&source, "; Made by rastertime-art vectrex-shapes. DP must be $D0.");
    if (source.is_for_c)
        shape_write_line(&source, "        section code");
    for (size_t i = 0; i < shapes.count; i++) {
        shape_write(&source, &shapes.items[i]);
        if (source.bytes > SHAPE_MOST_BYTES)
            return RT_FAIL(error,
                           "%s:%u: with `%s` the shapes are over a cartridge's %d KiB; give fewer "
                           "turns, or leave some compact",
                           request->input, shapes.items[i].line, shapes.items[i].name,
                           SHAPE_MOST_BYTES >> 10);
    }
    if (source.is_for_c)
        shape_write_line(&source, "        endsection");
    shape_write_line(&source, rt_format(request->heap, "; %zu bytes", source.bytes));
    return art_save(request, source.text.items, source.text.count, error);
}

const art_command art_vectrex_shapes = {
    "vectrex-shapes",
    "POINTS",
    "SOURCE",
    "Turns a list of points into assembly that the Vectrex draws: compact lists, or unrolled code.",
    {
        [SCALE] = {"--scale", "N", "unroll, for this scale, each shape that names none"},
        [TURNS] = {"--turns", "N", "make so many rotations of each shape that names none"},
        [CMOC] = {"--cmoc", NULL, "write a module for CMOC to link"},
    },
    run,
};
