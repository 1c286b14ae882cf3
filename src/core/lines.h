/* The line reader of every text format: scripts and symbol files.
 *
 * It takes UTF-8 with or without a byte-order mark, and any line ending. It cuts the file's own
 * bytes into strings, which live as long as the file. */
#ifndef RT_CORE_LINES_H
#define RT_CORE_LINES_H

#include "core/file.h"

typedef struct rt_lines {
    const char *path;
    unsigned number; /* of the current line */
    char *rest;      /* of the current line */
    char *next;
    char comment;
} rt_lines;

/* `comment` starts a comment; 0 if the format has none. */
bool rt_open_lines(rt_lines *lines, rt_file *file, char comment, rt_error *error);
/* For what people type. They come with text that is copied from a web page, and cannot be told from
 * spaces by eye. */
void rt_blank_no_break_spaces(rt_lines *lines);
/* The next line as it stands, or NULL at the end. */
char *rt_take_line(rt_lines *lines);
/* Moves to the next line that is not blank. */
bool rt_next_line(rt_lines *lines);
/* The next word of the line, or "" at its end. */
char *rt_next_word(rt_lines *lines);
/* All that is left of the line, without quotes around it. */
char *rt_rest_of_line(rt_lines *lines);
/* Cuts the blanks from the end of a text, and passes those at its start. */
char *rt_trim(char *text);

void rt_set_line_error(const rt_lines *lines, rt_error *error, const char *format, ...)
    RT_PRINTF(3, 4);
#define RT_FAIL_LINE(lines, error, ...) (rt_set_line_error(lines, error, __VA_ARGS__), false)

/* The next of the items that commas or spaces part in `*list`, which may be NULL; or NULL. */
const char *rt_next_item(rt_heap *heap, const char **list);

/* A whole word as a number. `$1F`, `0x1F` and `1Fh` are hexadecimal in any base. */
bool rt_parse_number(const char *word, int base, uint32_t *number);

#endif
