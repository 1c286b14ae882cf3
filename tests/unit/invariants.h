/* What holds of the result of any program. The generated programs and the fuzzers share it. */
#ifndef RT_TESTS_INVARIANTS_H
#define RT_TESTS_INVARIANTS_H

#include "analysis/result.h"

/* Of a run at pace 1: what does not add up, or "". */
static inline const char *wrong_sum(const rt_run_result *result)
{
    uint64_t by_kind = 0;
    uint64_t by_path = 0;
    uint32_t fields = result->frames + result->dropped;
    for (unsigned kind = 0; kind < RT_TIME_KINDS; kind++)
        by_kind += result->time[kind];
    for (size_t i = 0; i < result->paths.count; i++)
        by_path += result->paths.items[i].self;
    for (size_t i = 0; i < result->pauses.count; i++)
        fields += result->pauses.items[i].fields;
    return by_kind != result->cycles   ? "the kinds of time"
           : by_path != result->cycles ? "the call paths"
           : fields != result->fields  ? "the fields"
                                       : "";
}

/* NULL if it could not be written. */
static inline char *json_of(rt_heap *heap, const rt_result *result)
{
    FILE *out = tmpfile();
    if (!out)
        return NULL;
    size_t size = rt_write_json(result, out) ? (size_t)ftell(out) : 0;
    char *text = RT_NEW(heap, char, size + 1);
    rewind(out);
    bool is_whole = size && fread(text, 1, size, out) == size;
    fclose(out);
    return is_whole ? text : NULL;
}

#endif
