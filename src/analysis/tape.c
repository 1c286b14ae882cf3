/* A tape is a list of stretches, each of which is unpacked whole. A moment in one is a list of
 * changes, each a distance from the last and a new byte, and then a distance of 0. */
#include "analysis/tape.h"

#include <string.h>

enum {
    STRETCH_MOMENTS = 256,
    FURTHEST_STEP = UINT8_MAX,
    MOST_PACKED_BYTES = 2 * sizeof(rt_moment) + 1,
};

struct rt_tape {
    rt_heap *heap;
    uint32_t length;
    RT_ARRAY(uint8_t *) stretches;
    size_t shown; /* the stretch that is in `moments` */
    rt_moment moments[STRETCH_MOMENTS];
    uint8_t packed[STRETCH_MOMENTS * MOST_PACKED_BYTES];
};

static const rt_moment blank;

static uint8_t *pack(const uint8_t *before, const uint8_t *moment, uint8_t *out)
{
    size_t done = 0;
    for (size_t word = 0; word < sizeof(rt_moment); word += sizeof(uint64_t)) {
        if (word + 2 * sizeof(uint64_t) - done <= FURTHEST_STEP &&
            memcmp(&before[word], &moment[word], sizeof(uint64_t)) == 0)
            continue;
        for (size_t at = word; at < word + sizeof(uint64_t); at++) {
            if (before[at] == moment[at] && at + 1 - done < FURTHEST_STEP)
                continue;
            *out++ = (uint8_t)(at + 1 - done);
            *out++ = moment[at];
            done = at + 1;
        }
    }
    *out++ = 0;
    return out;
}

_Static_assert(sizeof(rt_moment) % sizeof(uint64_t) == 0, "it is compared a word at a time");

static uint32_t moments_in(const rt_tape *tape, size_t stretch)
{
    return (uint32_t)RT_MIN(tape->length - stretch * STRETCH_MOMENTS, (size_t)STRETCH_MOMENTS);
}

static void close_stretch(rt_tape *tape)
{
    uint8_t *end = tape->packed;
    tape->shown = tape->stretches.count;
    for (uint32_t i = 0; i < moments_in(tape, tape->shown); i++)
        end = pack((const uint8_t *)(i ? &tape->moments[i - 1] : &blank),
                   (const uint8_t *)&tape->moments[i], end);
    size_t size = (size_t)(end - tape->packed);
    uint8_t *kept = memcpy(rt_resize(tape->heap, NULL, size, 1), tape->packed, size);
    *RT_PUSH(tape->heap, tape->stretches) = kept;
}

static void record(void *context, const rt_moment *moment)
{
    rt_tape *tape = context;
    tape->moments[tape->length++ % STRETCH_MOMENTS] = *moment;
    if (tape->length % STRETCH_MOMENTS == 0)
        close_stretch(tape);
}

rt_tape *rt_record_tape(rt_run *run, uint32_t field, rt_heap *heap)
{
    rt_tape *tape = RT_NEW(heap, rt_tape, 1);
    tape->heap = heap;
    rt_replay_moments(run, field, field + 1, record, tape);
    if (tape->length % STRETCH_MOMENTS)
        close_stretch(tape);
    return tape;
}

uint32_t rt_tape_length(const rt_tape *tape)
{
    return tape->length;
}

static void unpack(rt_tape *tape, size_t stretch)
{
    const uint8_t *in = tape->stretches.items[stretch];
    for (uint32_t i = 0; i < moments_in(tape, stretch); i++, in++) {
        uint8_t *moment =
            memcpy(&tape->moments[i], i ? &tape->moments[i - 1] : &blank, sizeof blank);
        for (size_t done = 0; *in; in += 2) {
            done += in[0];
            moment[done - 1] = in[1];
        }
    }
    tape->shown = stretch;
}

const rt_moment *rt_read_tape(rt_tape *tape, uint32_t index)
{
    if (index / STRETCH_MOMENTS != tape->shown)
        unpack(tape, index / STRETCH_MOMENTS);
    return &tape->moments[index % STRETCH_MOMENTS];
}
