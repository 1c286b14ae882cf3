/* What every report calls things. */
#ifndef RT_REPORT_WORDS_H
#define RT_REPORT_WORDS_H

#include "analysis/result.h"

/* `key` is for JSON, and `text` for people. */
typedef struct rt_word {
    const char *key, *text;
} rt_word;

extern const rt_word rt_time_words[RT_TIME_KINDS];
extern const rt_word rt_pause_words[RT_PAUSE_REASONS];
extern const rt_word rt_origin_words[RT_ORIGINS];
extern const char *const rt_path_kind_keys[RT_PATH_STOLEN + 1];

/* A call is named for its function, and the other kinds of path for what they are. */
const char *rt_path_name(const rt_run_result *run, uint32_t path);

/* Writes a text a byte at a time. All that a result or a sentence holds is printable UTF-8. */
void rt_write_escaped(const char *text, void (*escape)(char character, FILE *out), FILE *out);

#endif
