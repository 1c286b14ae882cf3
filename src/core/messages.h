/* The messages that a program prints for its debugger. */
#ifndef RT_CORE_MESSAGES_H
#define RT_CORE_MESSAGES_H

#include "core/faults.h"

enum { RT_MAX_MESSAGES = 10000 };

typedef struct rt_message {
    rt_cycle cycle;
    rt_beam beam;
    const char *text;
} rt_message;

typedef struct rt_messages {
    rt_heap *heap;
    RT_ARRAY(rt_message) list;
    uint64_t unlisted;  /* past RT_MAX_MESSAGES */
    rt_cycle stopwatch; /* when a message last asked for it to start */
} rt_messages;

#endif
