/* Writes a shape as a compact list, or as code that draws it as fast as the rules allow.
 *
 * The code keeps B at 0. Counted from the store that starts a ramp of scale N, the next vector's
 * Y reaches the DAC at N + 5, the mux connects it at N + 9 and lets go at N + 17, X follows at
 * N + 18, and the next ramp starts at N + 22. The beam is lit or blanked while the mux is on Y.
 * Lighting it takes 2 cycles more, for no register is left to hold the pattern. */
#include "vectrex/shapes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_VECTOR = 127, LIST_STEP_BYTES = 3 };
enum { RAMP_MARGIN = 5, SHIFT_GAP = 18, SHIFT_TO_RAMP = 9 };
enum { STORE_CYCLES = 4, LOAD_BYTE_CYCLES = 2, LOAD_WORD_CYCLES = 3 };
enum { COUNT_CYCLES = 5, LEAST_COUNTED = 24 }; /* a pass of a delay; less is shorter with none */

void shape_write_line(shape_source *source, const char *line)
{
    size_t length = strlen(line);
    RT_RESERVE(source->heap, source->text, source->text.count + length + 1);
    for (size_t i = 0; i <= length; i++)
        source->text.items[source->text.count++] = (char)(i < length ? line[i] : '\n');
}

static void put(shape_source *source, unsigned bytes, const char *statement)
{
    source->bytes += bytes;
    shape_write_line(source, rt_format(source->heap, "        %s", statement));
}

static void put_label(shape_source *source, const char *name, bool is_public)
{
    if (is_public && source->is_for_c) {
        name = rt_format(source->heap, "_%s", name);
        put(source, 0, rt_format(source->heap, "export %s", name));
    }
    shape_write_line(source, rt_format(source->heap, "%s:", name));
}

/* Takes any number of cycles but 1, and leaves B at 0. */
static void pad(shape_source *source, int cycles)
{
    if (cycles >= LEAST_COUNTED) {
        int passes = (cycles - LOAD_BYTE_CYCLES) / COUNT_CYCLES;
        passes -= (cycles - LOAD_BYTE_CYCLES) % COUNT_CYCLES == 1;
        put(source, 2, rt_format(source->heap, "ldb #%d", passes));
        put(source, 3, "fcb $5A,$26,$FD ; decb, and bne back to it");
        cycles -= LOAD_BYTE_CYCLES + passes * COUNT_CYCLES;
    }
    if (cycles > 0 && cycles % 2) {
        put(source, 2, "fcb $21,$00 ; brn");
        cycles -= 3;
    }
    for (; cycles >= 6; cycles -= 6)
        put(source, 2, "tfr a,a");
    for (; cycles > 0; cycles -= 2)
        put(source, 1, "nop");
}

/* Pads, and stores a register in the VIA. The longer form of a store takes up a single cycle. */
static void store_after(shape_source *source, int cycles, const char *store, const char *address)
{
    bool is_long = cycles == 1;
    pad(source, cycles - is_long);
    put(source, 2 + is_long,
        rt_format(source->heap, "%s %c%s", store, is_long ? '>' : '<', address));
}

static const char port_b[] = "$D000", port_a[] = "$D001", scale_latch[] = "$D004", ramp[] = "$D005",
                  shift[] = "$D00A";

/* `busy` is the cycles that must pass before the DAC is written. */
static void unroll_vector(shape_source *source, shape_step vector, bool was_lit, int busy)
{
    const char *load_x = rt_format(source->heap, "ldx #$01%02X", (unsigned)vector.x & UINT8_MAX);
    bool changes = vector.is_lit != was_lit;
    put(source, 2, rt_format(source->heap, "lda #$%02X", (unsigned)vector.y & UINT8_MAX));
    if (changes)
        put(source, 3, load_x);
    store_after(source, busy - LOAD_BYTE_CYCLES - changes * LOAD_WORD_CYCLES - STORE_CYCLES, "sta",
                port_a);
    store_after(source, 0, "stb", port_b);
    if (!changes)
        put(source, 3, load_x);
    else if (vector.is_lit)
        put(source, 2, "lda #$FF");
    if (changes)
        store_after(source, 0, vector.is_lit ? "sta" : "stb", shift);
    store_after(source, !changes, "stx", port_b);
    store_after(source, 0, "stb", ramp);
}

static void unroll(shape_source *source, const shape_vectors *vectors, int scale)
{
    bool is_lit = false;
    bool has_changed = false;
    put(source, 3, rt_format(source->heap, "ldd #$%02X00", (unsigned)scale));
    store_after(source, 0, "sta", scale_latch);
    for (size_t i = 0; i < vectors->count; i++) {
        unroll_vector(source, vectors->items[i], is_lit, i ? scale + RAMP_MARGIN : 0);
        has_changed = is_lit != vectors->items[i].is_lit;
        is_lit = vectors->items[i].is_lit;
    }
    int busy = RT_MAX(scale + RAMP_MARGIN, has_changed ? SHIFT_GAP - SHIFT_TO_RAMP : 0);
    store_after(source, busy - STORE_CYCLES, "stb", shift);
    put(source, 1, "rts");
}

static void list(shape_source *source, const shape_vectors *vectors)
{
    for (size_t i = 0; i < vectors->count; i++) {
        shape_step vector = vectors->items[i];
        put(source, LIST_STEP_BYTES,
            rt_format(source->heap, "fcb $%02X,%d,%d", vector.is_lit ? UINT8_MAX : 0, vector.y,
                      vector.x));
    }
    put(source, 1, "fcb 1");
}

/* The points are rounded, and not the vectors, so a closed shape stays closed at any angle. A
 * vector that is too long for the DAC is cut into equal parts. */
static shape_vectors vectors_of(rt_heap *heap, const shape *drawn, double angle)
{
    shape_vectors vectors = {0};
    shape_step from = {0};
    for (size_t i = 0; i < drawn->points.count && vectors.count <= SHAPE_MOST_BYTES; i++) {
        shape_step point = drawn->points.items[i];
        int x = (int)lround(point.x * cos(angle) - point.y * sin(angle)) - from.x;
        int y = (int)lround(point.x * sin(angle) + point.y * cos(angle)) - from.y;
        int parts = (RT_MAX(abs(x), abs(y)) + LONGEST_VECTOR - 1) / LONGEST_VECTOR;
        parts = RT_MAX(parts, point.is_lit);
        for (int part = 0; part < parts; part++)
            *RT_PUSH(heap, vectors) =
                (shape_step){x * (part + 1) / parts - x * part / parts,
                             y * (part + 1) / parts - y * part / parts, point.is_lit};
        from.x += x;
        from.y += y;
    }
    return vectors;
}

static void write_turn(shape_source *source, const shape *drawn, double angle)
{
    shape_vectors vectors = vectors_of(source->heap, drawn, angle);
    if (drawn->form.scale)
        unroll(source, &vectors, (int)drawn->form.scale);
    else
        list(source, &vectors);
}

void shape_write(shape_source *source, const shape *drawn)
{
    unsigned turns = drawn->form.turns;
    shape_write_line(source, "");
    put_label(source, drawn->name, true);
    if (!turns)
        write_turn(source, drawn, 0);
    for (unsigned turn = 0; turn < turns; turn++)
        put(source, 2, rt_format(source->heap, "fdb %s_%u", drawn->name, turn));
    for (unsigned turn = 0; turn < turns && source->bytes <= SHAPE_MOST_BYTES; turn++) {
        put_label(source, rt_format(source->heap, "%s_%u", drawn->name, turn), false);
        write_turn(source, drawn, 2 * acos(-1) * turn / turns);
    }
}
