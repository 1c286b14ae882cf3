/* The GTE against the cases of ps1-tests. */
#include "suites.h"

#include "cpu/r3000/gte.h"

#include <stdlib.h>
#include <string.h>

#define NO_COMMAND UINT32_MAX

/* Reads the next `count` hexadecimal numbers. Returns what follows them, or NULL. */
static char *read_numbers(char *text, uint32_t *numbers, unsigned count)
{
    for (unsigned i = 0; text && i < count; i++) {
        text = strstr(text, " 0x");
        numbers[i] = text ? (uint32_t)strtoul(text, &text, 16) : 0;
    }
    return text;
}

/* The file is a table in C, which is only read. A case has each register, a command, and each
 * register again. */
static bool run_vectors(rt_heap *heap, const test_file *file, rt_error *why)
{
    rt_file table;
    if (!rt_read_file(heap, file->path, &table, why))
        return false;
    char *text = rt_format(heap, "%.*s", (int)table.size, (const char *)table.bytes);
    json_int_t cases = 0;
    for (uint32_t numbers[2 * GTE_REGISTERS + 1];
         (text = read_numbers(strstr(text, ".input = "), numbers, RT_COUNT(numbers))); cases++) {
        rt_gte gte = {0};
        for (unsigned i = 0; i < GTE_REGISTERS; i++)
            rt_gte_write(&gte, i, numbers[i]);
        if (numbers[GTE_REGISTERS] != NO_COMMAND)
            rt_gte_run(&gte, numbers[GTE_REGISTERS]);
        for (unsigned i = 0; i < GTE_REGISTERS; i++)
            if (rt_gte_read(&gte, i) != numbers[GTE_REGISTERS + 1 + i])
                return RT_FAIL(why, "case %d leaves $%08X in register %u", (int)cases + 1,
                               rt_gte_read(&gte, i), i);
    }
    return cases == json_integer_value(json_object_get(file->suite, "cases")) ||
           RT_FAIL(why, "it has %d cases", (int)cases);
}

bool run_gte_cases(const test_file *file, rt_error *why)
{
    rt_heap *heap = rt_heap_new();
    bool passed = run_vectors(heap, file, why);
    rt_heap_free(heap);
    return passed;
}
