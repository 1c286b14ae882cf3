/* Reads a list of points. docs/kit-vectrex.md gives the format. */
#include "core/lines.h"
#include "vectrex/shapes.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 40 };

static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";

typedef struct reader {
    rt_heap *heap;
    rt_lines lines;
    shape_form usual;
    shape_list *shapes;
    bool is_y_first;
} reader;

/* A spreadsheet may write 12 as 12.0 or 1.2E+01. But 12.000 may be twelve thousand. */
static bool parse_whole(const char *word, int least, int most, int *number)
{
    char *end = NULL;
    double value = strtod(word, &end);
    if (end == word || *end || strcmp(rt_extension(word), ".000") == 0 ||
        !(value >= least && value <= most))
        return false;
    *number = (int)value;
    return *number == value;
}

bool shape_set_form(shape_form *form, const char *key, const char *value, rt_error *error)
{
    bool is_scale = rt_same_word(key, "scale");
    int most = is_scale ? SHAPE_MOST_SCALE : SHAPE_MOST_TURNS;
    int number = 0;
    if (!is_scale && !rt_same_word(key, "turns"))
        return RT_FAIL(error, "a shape takes `scale N` and `turns N`, and not `%s`", key);
    if (!parse_whole(value, 1, most, &number))
        return RT_FAIL(error, "%s must be from 1 to %d, and not `%s`", key, most, value);
    *(is_scale ? &form->scale : &form->turns) = (unsigned)number;
    return true;
}

static bool is_label(const char *name)
{
    size_t length = strlen(name);
    return isalpha((unsigned char)*name) && strspn(name, letters) == length &&
           length <= LONGEST_NAME;
}

/* Whether `name` is the label of one of a shape's turns. */
static bool names_turn(const char *name, const shape *turned)
{
    char stem[LONGEST_NAME + 1] = "";
    const char *mark = strrchr(name, '_');
    int turn = 0;
    if (!mark || !parse_whole(mark + 1, 0, (int)turned->form.turns - 1, &turn))
        return false;
    memcpy(stem, name, (size_t)(mark - name));
    return rt_same_word(stem, turned->name);
}

/* Names are compared as asm80 does, in any case. */
static bool add_shape(reader *in, shape next, rt_error *error)
{
    if (!is_label(next.name))
        return RT_FAIL_LINE(&in->lines, error,
                            "`%s` cannot be a label: write `shape NAME`, with a letter and then up "
                            "to %d letters, digits and `_`",
                            next.name, LONGEST_NAME - 1);
    if (in->shapes->count == SHAPE_MOST_SHAPES)
        return RT_FAIL_LINE(&in->lines, error, "a file has at most %d shapes", SHAPE_MOST_SHAPES);
    for (size_t i = 0; i < in->shapes->count; i++) {
        const shape *other = &in->shapes->items[i];
        if (rt_same_word(next.name, other->name) || names_turn(next.name, other) ||
            names_turn(other->name, &next))
            return RT_FAIL_LINE(&in->lines, error, "`%s` shares a label with the shape of line %u",
                                next.name, other->line);
    }
    next.line = in->lines.number;
    *RT_PUSH(in->heap, *in->shapes) = next;
    return true;
}

static bool read_shape_line(reader *in, rt_error *error)
{
    shape next = {.name = rt_next_word(&in->lines), .form = in->usual};
    for (const char *key; *(key = rt_next_word(&in->lines));) {
        rt_error cause;
        if (!shape_set_form(&next.form, key, rt_next_word(&in->lines), &cause))
            return RT_FAIL_LINE(&in->lines, error, "%s", cause.message);
    }
    return add_shape(in, next, error);
}

/* Points that come before any `shape` are named after the file. */
static bool add_unnamed_shape(reader *in, rt_error *error)
{
    const char *base = rt_base_name(in->lines.path);
    const char *name = rt_format(in->heap, "%.*s", (int)(rt_extension(base) - base), base);
    return add_shape(in, (shape){.name = name, .form = in->usual}, error);
}

static bool read_point(reader *in, const char *first, bool is_move, rt_error *error)
{
    const char *words[] = {first, rt_next_word(&in->lines)};
    int numbers[2] = {0};
    bool is_header = rt_same_word(words[0], "x") || rt_same_word(words[0], "y");
    if (is_header && !*in->lines.rest) {
        in->is_y_first = rt_same_word(words[0], "y");
        if (rt_same_word(words[1], in->is_y_first ? "x" : "y"))
            return true;
    }
    for (size_t i = 0; i < RT_COUNT(words) && !is_header; i++)
        if (*words[i] && !parse_whole(words[i], -SHAPE_REACH, SHAPE_REACH, &numbers[i]))
            return RT_FAIL_LINE(&in->lines, error,
                                "`%s` is not `shape`, `move`, or a whole number from -%d to %d",
                                words[i], SHAPE_REACH, SHAPE_REACH);
    if (is_header || !*words[0] || !*words[1] || *in->lines.rest)
        return RT_FAIL_LINE(&in->lines, error, "a point is two whole numbers, X and Y, on a line");
    if (!in->shapes->count && !add_unnamed_shape(in, error))
        return false;
    shape *last = &in->shapes->items[in->shapes->count - 1];
    shape_step point = {numbers[in->is_y_first], numbers[!in->is_y_first],
                        !is_move && last->points.count};
    *RT_PUSH(in->heap, last->points) = point;
    return true;
}

/* What a spreadsheet writes for a failed cell, such as #REF!, is no comment. */
static void cut_comment(char *line)
{
    char *mark = strchr(line, '#');
    if (!mark)
        return;
    size_t length = strspn(mark + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    bool is_failed_cell = length && (mark[1 + length] == '!' || mark[1 + length] == '?');
    if (!is_failed_cell && strncmp(mark, "#N/A", strlen("#N/A")) != 0)
        *mark = 0;
}

static bool read_line(reader *in, rt_error *error)
{
    cut_comment(in->lines.rest);
    for (char *at = in->lines.rest; *(at += strcspn(at, ",;\""));)
        *at = ' ';
    in->lines.rest = rt_trim(in->lines.rest);
    const char *word = rt_next_word(&in->lines);
    if (rt_same_word(word, "shape"))
        return read_shape_line(in, error);
    if (rt_same_word(word, "move"))
        return read_point(in, rt_next_word(&in->lines), true, error);
    return !*word || read_point(in, word, false, error);
}

static bool draws(const shape *drawn)
{
    for (size_t i = 0; i < drawn->points.count; i++)
        if (drawn->points.items[i].is_lit)
            return true;
    return false;
}

bool shape_read(rt_heap *heap, const char *path, shape_form usual, shape_list *shapes,
                rt_error *error)
{
    rt_file file;
    reader in = {heap, .usual = usual, .shapes = shapes};
    if (!rt_read_file(heap, path, &file, error) || !rt_open_lines(&in.lines, &file, 0, error))
        return false;
    while (rt_next_line(&in.lines))
        if (!read_line(&in, error))
            return false;
    for (size_t i = 0; i < shapes->count; i++)
        if (!draws(&shapes->items[i]))
            return RT_FAIL(error, "%s:%u: `%s` draws nothing: a line needs two points", path,
                           shapes->items[i].line, shapes->items[i].name);
    return shapes->count || RT_FAIL(error, "%s: there are no points in it", path);
}
