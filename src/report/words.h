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

#endif
