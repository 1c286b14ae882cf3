/* Runs each case in a file of SingleStepTests, on a flat memory. */
#include "single_step.h"

void copy_code(const uint8_t *memory, const json_t *initial, uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        bytes[i] = memory[(member(initial, "pc") + i) % FLAT_MEMORY_BYTES];
}

bool changes_only(const rt_registers *before, const rt_registers *after, rt_register_set allowed)
{
    for (unsigned i = 0; i < RT_MAX_REGISTERS; i++)
        if (before->values[i] != after->values[i] && !(allowed >> i & 1))
            return false;
    return true;
}

static const char *run_case(uint8_t *memory, const json_t *test, case_runner *run)
{
    const json_t *ram = json_object_get(json_object_get(test, "initial"), "ram");
    for (size_t i = 0; i < json_array_size(ram); i++)
        memory[element(json_array_get(ram, i), 0)] = (uint8_t)element(json_array_get(ram, i), 1);
    const char *differs = run(memory, test);
    ram = json_object_get(json_object_get(test, "final"), "ram");
    for (size_t i = 0; !differs && i < json_array_size(ram); i++)
        if (memory[element(json_array_get(ram, i), 0)] != element(json_array_get(ram, i), 1))
            differs = "memory";
    return differs;
}

bool run_cases(const test_file *file, case_runner *run, rt_error *why)
{
    uint8_t memory[FLAT_MEMORY_BYTES] = {0};
    json_t *cases = json_load_file(file->path, 0, NULL);
    bool passed = json_array_size(cases) || RT_FAIL(why, "no cases could be read");
    for (size_t i = 0; passed && i < json_array_size(cases); i++) {
        const char *differs = run_case(memory, json_array_get(cases, i), run);
        passed = !differs || RT_FAIL(why, "case %zu differs in its %s", i, differs);
    }
    json_decref(cases);
    return passed;
}
