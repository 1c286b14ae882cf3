/* Properties that hold of any program, tried on seeded random ones: shortcuts and replay change
 * nothing, and every cycle and field is accounted for. */
#include "unit.h"

#include "analysis/measurement.h"

#include <stdlib.h>
#include <string.h>

enum { FIELDS = 140, ROM_BYTES = 0x8000, CODE = 0x150, DEFAULT_PROGRAMS = 60 };

/* A piece of code. Each `?` stands for a random byte. */
typedef struct piece {
    const char *code;
    size_t size;
} piece;

#define PIECE(code)                                                                                \
    {                                                                                              \
        code, sizeof(code) - 1                                                                     \
    }

static const piece pieces[] = {
    PIECE("\xFB"),                                     /* ei */
    PIECE("\xF3"),                                     /* di */
    PIECE("\x3E\x01\xE0\xFF\x76\x00"),                 /* halt for VBlank */
    PIECE("\x3E?\xF6\x01\xE0\xFF\xFB\x76\x00"),        /* halt for whatever is enabled */
    PIECE("\xF0\x44\xFE\x90\x38\xFA"),                 /* wait for line 144 */
    PIECE("\xF0\x41\xE6\x02\x20\xFA\xEA?\x98"),        /* write when VRAM is free */
    PIECE("\xFB\xAF\xE0\x90\xF0\x90\xB7\x28\xFB"),     /* wait for a handler */
    PIECE("\xF0\x04\xE6\x10\x28\xFA"),                 /* wait for DIV */
    PIECE("\x3E\x20\xE0\x00\xF0\x00\xFE\xEF\x28\xF6"), /* wait for the pad */
    PIECE("\x06?\x05\x20\xFD"),                        /* delay */
    PIECE("\x3E?\xF6\x80\xE0\x40"),                    /* LCDC */
    PIECE("\xAF\xE0\x40\x3E\xE3\xE0\x40"),             /* LCD off and on */
    PIECE("\x3E?\xE0\x41\x3E?\xE0\x45"),               /* STAT, LYC */
    PIECE("\x3E?\xE0\x43\x3E?\xE0\x4A\x3E?\xE0\x4B"),  /* SCX, WY, WX */
    PIECE("\x3E?\xE0\x07\x3E?\xE6\x7F\xE0\x06"),       /* TAC, TMA */
    PIECE("\x3E?\xEA?\xFE"),                           /* write to OAM */
    PIECE("\x3E\x81\xE0\x46"),                         /* OAM DMA from VRAM */
    PIECE("\x3E?\xE0\x55"),                            /* VRAM DMA */
    PIECE("\x3E?\xE0?"),                               /* any register */
    PIECE("\xF0?\xEA?\xC0"),                           /* keep any register */
    PIECE("\xCD\x00\x00"),                             /* call */
    PIECE("?"),
};

static uint32_t next_random(uint32_t *seed)
{
    return *seed = rt_hash(*seed + 1ULL);
}

static void generate(uint8_t *rom, uint32_t seed)
{
    static const uint8_t handler[] = {0xF5, 0x3E, 0x01, 0xE0, 0x90, 0xF1, 0xD9};
    static const uint8_t to_start[] = {0xC3, CODE & 0xFF, CODE >> 8};
    memset(rom, 0, ROM_BYTES);
    memset(rom, 0xC9, 0x40);
    for (size_t vector = 0x40; vector <= 0x60; vector += 8)
        memcpy(&rom[vector], handler, sizeof handler);
    memcpy(&rom[0x100], to_start, sizeof to_start);
    rom[0x143] = seed % 2 ? 0x80 : 0;
    uint8_t *at = &rom[CODE];
    for (uint32_t count = next_random(&seed) % 30 + 3; count; count--) {
        const piece *chosen = &pieces[next_random(&seed) % RT_COUNT(pieces)];
        for (size_t i = 0; i < chosen->size; i++)
            *at++ = chosen->code[i] == '?' ? (uint8_t)next_random(&seed) : (uint8_t)chosen->code[i];
    }
    memcpy(at, to_start, sizeof to_start);
}

typedef struct outcome {
    rt_run *run;
    rt_run_result result;
    uint32_t memory; /* a hash, with the registers and the clock */
} outcome;

static uint32_t hash_machine(rt_machine *machine)
{
    rt_trace trace;
    machine->type->trace(machine, &trace);
    uint32_t hash = rt_hash(machine->type->now(machine) + trace.registers.pc);
    for (unsigned i = 0; i < trace.cpu->register_count; i++)
        hash = rt_hash(rt_pair(hash, trace.registers.values[i]));
    for (uint32_t address = ROM_BYTES; address <= 0xFFFF; address++)
        hash = rt_hash(rt_pair(hash, trace.peek(machine, address).value));
    return hash;
}

static outcome measure(rt_heap *heap, const rt_file *file, bool shortcuts)
{
    rt_error error;
    const rt_machine_type *type = rt_machine_types[0];
    outcome seen = {.run = rt_start_run(heap, type, &(rt_media){.program = *file}, NULL, &error)};
    assert_non_null(seen.run);
    seen.run->input.is_auto = true;
    rt_symbols symbols = {0};
    rt_program program = rt_new_program(heap, seen.run->machine, &symbols);
    if (!shortcuts)
        rt_take_no_shortcuts(seen.run);
    rt_measurement *measured = rt_measure(seen.run, &program, FIELDS, &(rt_options){0});
    seen.memory = hash_machine(seen.run->machine);
    rt_summarise(measured, 1, heap, &seen.result);
    return seen;
}

static void check_sums(const rt_run_result *result)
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
    assert_int_equal(by_kind, result->cycles);
    assert_int_equal(by_path, result->cycles);
    assert_int_equal(fields, result->fields);
}

static char *json_of(rt_heap *heap, rt_run_result *run)
{
    rt_result result = {.program = "", .firmware = "", .runs = {run, 1, 1}};
    FILE *out = tmpfile();
    assert_true(out && rt_write_json(&result, out));
    size_t size = (size_t)ftell(out);
    char *text = RT_NEW(heap, char, size + 1);
    rewind(out);
    assert_int_equal(fread(text, 1, size, out), size);
    fclose(out);
    return text;
}

TEST(generated_programs_keep_the_invariants)
{
    const char *wanted = getenv("RASTERTIME_PROGRAMS");
    uint32_t programs = wanted ? (uint32_t)strtoul(wanted, NULL, 10) : DEFAULT_PROGRAMS;
    for (uint32_t seed = 0; seed < programs; seed++) {
        rt_heap *heap = rt_heap_new();
        rt_file file = {"generated.gb", RT_NEW(heap, uint8_t, ROM_BYTES), ROM_BYTES};
        generate(file.bytes, seed);
        print_message("seed %u\n", seed);
        outcome fast = measure(heap, &file, true);
        outcome slow = measure(heap, &file, false);
        check_sums(&fast.result);
        assert_int_equal(fast.memory, slow.memory);
        assert_string_equal(json_of(heap, &fast.result), json_of(heap, &slow.result));
        rt_seek(fast.run, 0);
        rt_seek(fast.run, fast.result.fields);
        assert_int_equal(hash_machine(fast.run->machine), fast.memory);
        rt_heap_free(heap);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(generated_programs_keep_the_invariants)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
