/* Properties that hold of any program, tried on seeded random ones: shortcuts and replay change
 * nothing, and every cycle and field is accounted for. */
#include "generated_playstation.h"
#include "invariants.h"
#include "unit.h"

#include "analysis/measurement.h"

#include <stdlib.h>
#include <string.h>

enum { FIELDS = 140, LONG_FIELDS = 4, ROM_BYTES = 0x8000, CODE = 0x150, DEFAULT_PROGRAMS = 60 };

/* A piece of code. Each `?` stands for a random byte. */
typedef struct piece {
    const char *code;
    size_t size;
} piece;

#define PIECE(code)                                                                                \
    {                                                                                              \
        code, sizeof(code) - 1                                                                     \
    }

static const piece gameboy_pieces[] = {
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

static const piece c64_pieces[] = {
    PIECE("\x58"),                                                   /* cli */
    PIECE("\x78"),                                                   /* sei */
    PIECE("\xA9?\x8D\x12\xD0\xA9\x01\x8D\x1A\xD0\x58"),              /* a raster interrupt */
    PIECE("\xA9?\xCD\x12\xD0\xD0\xFB"),                              /* wait for a line */
    PIECE("\xAD\x12\xD0\xC9?\x90\xF9"),                              /* wait to be past one */
    PIECE("\x2C\x11\xD0\x10\xFB\xAD\x12\xD0\xC9\x05\xD0\xF4"),       /* wait for one in two parts */
    PIECE("\xE6\x04\x2C\x11\xD0\x30\xF9"),                           /* count until line 0 */
    PIECE("\x58\xA5\x02\xC5\x02\xF0\xFC"),                           /* wait for a handler */
    PIECE("\x20\x10\xE0\xF0\xFB"),                                   /* the same, in a helper */
    PIECE("\xAD\x00\xDC\x29\x10\xD0\xF9"),                           /* wait for fire */
    PIECE("\xA2?\xCA\xD0\xFD"),                                      /* delay */
    PIECE("\xA9?\x29\x7F\x09\x10\x8D\x11\xD0"),                      /* scroll, and modes */
    PIECE("\xA9?\x8D\x16\xD0\xA9?\x09\x0C\x8D\x18\xD0"),             /* more of them */
    PIECE("\xA9?\x8D\x15\xD0"),                                      /* sprites on */
    PIECE("\xA9?\x29\x0F\xAA\xA9?\x9D\x00\xD0"),                     /* move one */
    PIECE("\xA2\x0F\xBD?\xF0\x29\x3F\x69?\x9D\x00\xD0\xCA\x10\xF3"), /* gather them all */
    PIECE("\xA9?\x8D\x17\xD0\xA9?\x8D\x1C\xD0\xA9?\x8D\x1D\xD0"),    /* their shapes */
    PIECE("\xAD\x1E\xD0\x65\x05\x2A\x6D\x1F\xD0\x85\x05"),           /* keep the collisions */
    PIECE("\xA9?\x8D\x1A\xD0"),                                      /* which may interrupt */
    PIECE("\xA9?\x8D\x05\xDC\xA9\x11\x8D\x0E\xDC\xA9\x81\x8D\x0D\xDC"), /* a timer's interrupt */
    PIECE("\xA9?\x09\x02\x8D\x05\xDD\xA9\x11\x8D\x0E\xDD\xA9\x81\x8D\x0D\xDD"), /* and an NMI */
    PIECE("\xA2\x00\xBD?\xF1\x9D?\x03\xE8\xD0\xF7"),                            /* draw */
    PIECE("\xA9?\x8D?\xD0"),                                                    /* any register */
    PIECE("\xA9?\x8D?\xDC"),
    PIECE("\xAD?\xD0\x8D?\x02"), /* keep any register */
    PIECE("\xAD?\xDE\x8D?\x02"), /* or the open bus */
};

static const piece sam_pieces[] = {
    PIECE("\xFB"),                                          /* ei */
    PIECE("\xF3"),                                          /* di */
    PIECE("\xFB\x76"),                                      /* halt */
    PIECE("\xDB\xF9\xE6\x08\x20\xFA"),                      /* wait for the frame */
    PIECE("\x3E?\xE6\x7F\xD3\xF9\xF3\xDB\xF9\x1F\x38\xFB"), /* wait for a line */
    PIECE("\x01\xF8\x01\xED\x78\xFE?\x38\xFA"),             /* wait for HPEN */
    PIECE("\xFB\x21\x00\x30\x7E\xBE\x28\xFD"),              /* wait for a handler */
    PIECE("\xFB\xCD\x48\x00\x28\xFB"),                      /* the same, in a helper */
    PIECE("\x3E\xEF\xDB\xFE\x1F\x38\xF9"),                  /* wait for fire */
    PIECE("\x06?\x10\xFE"),                                 /* delay */
    PIECE("\xED\x5F\xE6\x07\x20\xFA"),                      /* wait for R */
    PIECE("\xED\x5F\x32?\x31"),                             /* keep R */
    PIECE("\x3E?\xE6\x60\xF6\x04\xD3\xFC"),                 /* the mode */
    PIECE("\x3E?\xD3\xFE"),                                 /* the border, and screen off */
    PIECE("\x3E?\xD3\xF9"),                                 /* LINE */
    PIECE("\x3E?\xE6\x87\xF6\x04\xD3\xFB"),                 /* HMPR */
    PIECE("\x21?\x00\x11?\x90\x01?\x01\xED\xB0"),           /* draw */
    PIECE("\x31?\xA0\xD5\xE1\xE1\xE5\xDD\xE5\x31\x00\x40"), /* by the stack */
    PIECE("\x3E?\xDB?\x32?\x31"),                           /* keep any port */
};

static const piece vectrex_pieces[] = {
    PIECE("\x86\x20\x95\x0D\x27\xFC\xCC?\x75\xDD\x08"),          /* wait for the period */
    PIECE("\xCC?\x40\xDD\x08\x96\x0D\x84\x20\x27\xFA"),          /* the same, another way */
    PIECE("\xCC??\xDD\x08\x96\x09\x81\x10\x24\xFA"),             /* wait for its count */
    PIECE("\x86?\x97\x04\x0F\x05\xC6\x40\xD5\x0D\x27\xFC"),      /* a ramp, and its wait */
    PIECE("\x0F\x05\x12\x12\x86\x44\x95\x0D\x12\x27\xFB"),       /* one with padding */
    PIECE("\xCC??\x97\x01\x0F\x00\x12\x0C\x00\xD7\x01\x0F\x05"), /* a vector */
    PIECE("\xCC\x00?\xDD\x00\x0C\x00"),                          /* both ports at once */
    PIECE("\x86?\x97\x01\xCC\x04\x01\x97\x00\xD7\x00"),          /* brightness */
    PIECE("\x86?\x97\x0A\x86\x44\x95\x0D\x27\xFC"),              /* shift, and wait for that */
    PIECE("\xCC\x04\x7F\xDD\x00\x86?\x97\x0A\x3D\x3D\x0F\x05"),  /* a bright pattern */
    PIECE("\x86\xCC\x97\x0C\x86\xCE\x97\x0C"),                   /* zero */
    PIECE("\x86?\x97\x0B"),                                      /* ACR */
    PIECE("\x86?\x97\x0C"),                                      /* PCR */
    PIECE("\x86?\x97\x0E"),                                      /* IER */
    PIECE("\x1C\xEF"),                                           /* allow interrupts */
    PIECE("\x1A\x10"),                                           /* mask them */
    PIECE("\x86\xA0\x97\x0E\xCC\x00\x20\xDD\x08\x3C\xEF"),       /* cwai */
    PIECE("\x86\xC0\x97\x0E\x0F\x05\x13"),                       /* sync */
    PIECE("\x86\xC0\x97\x0E\x1C\xEF\xB6\xC8\x80\x0F\x05\xB1\xC8\x80\x27\xFB"), /* for a handler */
    PIECE("\xC6?\x5A\x26\xFD"),                                                /* delay */
    PIECE("\xBD\x00\x20"),                                                     /* call */
    PIECE("\x86?\x97?"),                                                       /* any register */
    PIECE("\x96?\xB7\xC9?"), /* keep any register */
};

static uint32_t next_random(uint32_t *seed)
{
    return *seed = rt_hash(*seed + 1ULL);
}

/* Returns the end of the code. */
static uint8_t *lay_pieces(uint8_t *at, const piece *pieces, size_t kinds, uint32_t seed)
{
    for (uint32_t count = next_random(&seed) % 30 + 3; count; count--) {
        const piece *chosen = &pieces[next_random(&seed) % kinds];
        for (size_t i = 0; i < chosen->size; i++)
            *at++ = chosen->code[i] == '?' ? (uint8_t)next_random(&seed) : (uint8_t)chosen->code[i];
    }
    return at;
}

static rt_media generate_gameboy(rt_heap *heap, uint32_t seed)
{
    static const uint8_t handler[] = {0xF5, 0x3E, 0x01, 0xE0, 0x90, 0xF1, 0xD9};
    static const uint8_t to_start[] = {0xC3, CODE & 0xFF, CODE >> 8};
    uint8_t *rom = RT_NEW(heap, uint8_t, ROM_BYTES);
    memset(rom, 0xC9, 0x40);
    for (size_t vector = 0x40; vector <= 0x60; vector += 8)
        memcpy(&rom[vector], handler, sizeof handler);
    memcpy(&rom[0x100], to_start, sizeof to_start);
    rom[0x143] = seed % 2 ? 0x80 : 0;
    memcpy(lay_pieces(&rom[CODE], gameboy_pieces, RT_COUNT(gameboy_pieces), seed), to_start,
           sizeof to_start);
    return (rt_media){.program = {"generated.gb", rom, ROM_BYTES}};
}

/* An Ultimax cartridge, which needs no firmware. Its upper half is what the VIC-II sees. */
static rt_media generate_c64(rt_heap *heap, uint32_t seed)
{
    enum { HEADERS = 0x50, CHIP_BYTES = 0x2000 };
    static const char header[HEADERS] = "C64 CARTRIDGE   \0\0\0\x40\1\0\0\0\1";
    static const char chip[] = "CHIP\0\0\x20\x10\0\0\0\0\xE0\0\x20";
    static const char handler[] =
        "\xE6\x02\x2C\x0D\xDC\x2C\x0D\xDD\xCE\x19\xD0\x40\0\0\0\0" /* $E000 */
        "\xA5\x02\x29\x01\x60";                                    /* the helper */
    static const char start[] = "\xA2\xFF\x9A\xA9\x1B\x8D\x11\xD0\xA9\x1C\x8D\x18\xD0";
    uint8_t *image = RT_NEW(heap, uint8_t, HEADERS + CHIP_BYTES + 1);
    uint8_t *rom = &image[HEADERS];
    memcpy(image, header, sizeof header);
    memcpy(&image[0x40], chip, sizeof chip);
    memcpy(rom, handler, sizeof handler);
    memcpy(&rom[0x20], start, sizeof start);
    memcpy(lay_pieces(&rom[0x20 + sizeof start - 1], c64_pieces, RT_COUNT(c64_pieces), seed),
           (uint8_t[]){0x4C, 0x2D, 0xE0}, 3);
    for (uint32_t i = CHIP_BYTES / 2; i < CHIP_BYTES; i++)
        rom[i] = (uint8_t)(next_random(&seed) % 4 ? 0 : next_random(&seed));
    memcpy(&rom[CHIP_BYTES - 6], (uint8_t[]){0, 0xE0, 0x20, 0xE0, 0, 0xE0}, 6);
    rt_file blank = {"", RT_NEW(heap, uint8_t, 1), 1};
    return (rt_media){.program = {"generated.crt", image, HEADERS + CHIP_BYTES},
                      .firmware = {"", {blank, blank, blank}}};
}

/* A plain binary, which moves its own page to $0000. */
static rt_media generate_sam(rt_heap *heap, uint32_t seed)
{
    static const char start[] = "\xF3\x3E\x21\xD3\xFA\x31\x00\x40\xC3\x50\x01";
    static const char handler[] = "\xE5\xF5\x21\x00\x30\x34\xF1\xE1\xFB\xC9\0\0\0\0\0\0" /* $0038 */
                                  "\x3A\x00\x30\xE6\x01\xC9"; /* the helper */
    uint8_t *bytes = RT_NEW(heap, uint8_t, ROM_BYTES);
    memcpy(bytes, start, sizeof start);
    memcpy(&bytes[0x38], handler, sizeof handler);
    memcpy(lay_pieces(&bytes[CODE], sam_pieces, RT_COUNT(sam_pieces), seed), &start[8], 3);
    return (rt_media){
        .program = {"generated.bin", bytes, ROM_BYTES}, .is_raw = true, .load_address = 0x8000};
}

static rt_media generate_vectrex(rt_heap *heap, uint32_t seed)
{
    static const char header[] = "g GCE 2024\x80\0\0\0"
                                 "\x86\x7E\xB7\xCB\xF8\x8E\x00\x28\xBF\xCB\xF9\x7E\x01\x50\0\0\0\0"
                                 "\x39\0\0\0\0\0\0\0"                /* $0020 */
                                 "\x7C\xC8\x80\x86\x7F\x97\x0D\x3B"; /* the handler */
    uint8_t *rom = RT_NEW(heap, uint8_t, ROM_BYTES);
    memcpy(rom, header, sizeof header);
    memcpy(lay_pieces(&rom[CODE], vectrex_pieces, RT_COUNT(vectrex_pieces), seed), "\x7E\x01\x50",
           4);
    return (rt_media){.program = {"generated.vec", rom, ROM_BYTES}};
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
    for (uint32_t address = 0; address <= 0xFFFF; address++)
        hash = rt_hash(rt_pair(hash, trace.peek(machine, address).value));
    return hash;
}

static outcome measure(rt_heap *heap, const rt_media *media, bool shortcuts)
{
    rt_error error;
    const rt_machine_type *type =
        rt_choose_machine(&media->program, media->is_raw ? "sam" : NULL, &error);
    outcome seen = {.run = rt_start_run(heap, type, media, NULL, &error)};
    assert_non_null(seen.run);
    seen.run->input.is_auto = true;
    /* So that a short run has a snapshot after its first, too. */
    if (type->cpu->word_shift)
        seen.run->interval = LONG_FIELDS - 1;
    rt_symbols symbols = {0};
    rt_program program = rt_new_program(heap, seen.run->machine, &symbols);
    if (!shortcuts)
        rt_take_no_shortcuts(seen.run);
    rt_measurement *measured =
        rt_measure(seen.run, &program, type->cpu->word_shift ? LONG_FIELDS : FIELDS, (rt_riders){0},
                   &(rt_options){0});
    seen.memory = hash_machine(seen.run->machine);
    rt_summarise(measured, 1, heap, &seen.result);
    return seen;
}

static const char *json_of_run(rt_heap *heap, rt_run_result *run)
{
    const char *text =
        json_of(heap, &(rt_result){.program = "", .firmware = "", .runs = {run, 1, 1}});
    assert_non_null(text);
    return text;
}

static void check_programs(rt_media (*generate)(rt_heap *heap, uint32_t seed))
{
    const char *wanted = getenv("RASTERTIME_PROGRAMS");
    uint32_t programs = wanted ? (uint32_t)strtoul(wanted, NULL, 10) : DEFAULT_PROGRAMS;
    for (uint32_t seed = 0; seed < programs; seed++) {
        rt_heap *heap = rt_heap_new();
        rt_media media = generate(heap, seed);
        print_message("seed %u\n", seed);
        outcome fast = measure(heap, &media, true);
        outcome slow = measure(heap, &media, false);
        assert_string_equal(wrong_sum(&fast.result), "");
        assert_int_equal(fast.memory, slow.memory);
        assert_string_equal(json_of_run(heap, &fast.result), json_of_run(heap, &slow.result));
        rt_seek(fast.run, 0);
        rt_seek(fast.run, fast.result.fields);
        assert_int_equal(hash_machine(fast.run->machine), fast.memory);
        rt_heap_free(heap);
    }
}

TEST(game_boy_programs_keep_the_invariants)
{
    check_programs(generate_gameboy);
}

TEST(c64_programs_keep_the_invariants)
{
    check_programs(generate_c64);
}

TEST(sam_programs_keep_the_invariants)
{
    check_programs(generate_sam);
}

TEST(vectrex_programs_keep_the_invariants)
{
    check_programs(generate_vectrex);
}

TEST(playstation_programs_keep_the_invariants)
{
    check_programs(generate_playstation);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(game_boy_programs_keep_the_invariants),
                                       cmocka_unit_test(c64_programs_keep_the_invariants),
                                       cmocka_unit_test(sam_programs_keep_the_invariants),
                                       cmocka_unit_test(vectrex_programs_keep_the_invariants),
                                       cmocka_unit_test(playstation_programs_keep_the_invariants)};
    cmocka_set_test_filter(getenv("RASTERTIME_ONLY"));
    return cmocka_run_group_tests(tests, NULL, NULL);
}
