/* The 6809 against its data sheet's tables of cycles and bytes, and the 6522 against what real
 * chips have been seen to do. */
#include "unit.h"

#include "cpu/m6809/m6809.h"
#include "machines/vectrex/via.h"

#include <string.h>

enum { START = 0x1000, MOST_CYCLES = 24 };

/* A letter for each cycle: f to fetch, r to read, w to write, and - for none that matters. */
typedef struct m6809_bus {
    uint8_t code[M6809_LONGEST_BYTES];
    char cycles[MOST_CYCLES + 1];
    unsigned count, fetched;
    bool takes_branch, is_undefined;
} m6809_bus;

static uint8_t note(m6809_bus *bus, char letter, unsigned cycles)
{
    memset(&bus->cycles[bus->count], letter, cycles);
    bus->count += cycles;
    return 0;
}

#define bus_fetch(bus, address) ((void)(address), note(bus, 'f', 1), (bus)->code[(bus)->fetched++])
#define bus_read(bus, address, is_pointer) ((void)(address), (void)(is_pointer), note(bus, 'r', 1))
#define bus_write(bus, address, value) ((void)(address), (void)(value), note(bus, 'w', 1))
#define bus_idle(bus, cycles) note(bus, '-', cycles)
#define bus_glance(bus, address) note(bus, '-', 1)
#define bus_branch(bus, holds) (bus)->takes_branch
#define bus_on_call(bus, cpu, return_address, slot) ((void)(return_address), (void)(slot))
#define bus_on_return(bus, cpu) (void)(bus)
#define bus_on_jump(bus, cpu) (void)(cpu)
#define bus_on_mask(bus) (void)0
#define bus_on_halt(bus, stacked) (void)0
#define bus_on_padding(bus, cycles) (void)0
#define bus_on_undefined(bus) ((bus)->is_undefined = true)

#include "cpu/m6809/execute.h"

static m6809_bus run(unsigned prefix, unsigned code, unsigned post, bool takes_branch)
{
    m6809_bus bus = {.takes_branch = takes_branch};
    m6809 cpu = {.pc = START};
    bus.code[0] = (uint8_t)prefix;
    bus.code[prefix != 0] = (uint8_t)code;
    bus.code[(prefix != 0) + 1] = (uint8_t)post;
    m6809_execute(&cpu, &bus);
    m6809_decoded decoded = m6809_decode(bus.code, START);
    assert_int_equal(decoded.is_undefined, bus.is_undefined);
    assert_int_equal(decoded.length, bus.fetched);
    return bus;
}

/* The opcode map, with the cycles of each in base 36, and a dot where there is none. An index is
 * `,x`, a list is empty, a long branch is not taken, RTI is fast, and CWAI is up to its wait. */
static const struct {
    unsigned prefix;
    const char *rows[16];
} maps[] = {
    {0,
     {"6..66.66666.6636", "..24..59.23.3286", "3333333333333333", "44445555.536gb.j",
      "2..22.22222.22.2", "2..22.22222.22.2", "6..66.66666.6636", "7..77.77777.7747",
      "2224222.2222473.", "4446444444446755", "4446444444446755", "5557555555557866",
      "2224222.22223.3.", "4446444444445555", "4446444444445555", "5557555555556666"}},
    {0x10,
     {[2] = ".555555555555555",
      [3] = "...............k",
      [8] = "...5........5.4.",
      [9] = "...7........7.66",
      [10] = "...7........7.66",
      [11] = "...8........8.77",
      [12] = "..............4.",
      [13] = "..............66",
      [14] = "..............66",
      [15] = "..............77"}},
    {0x11,
     {[3] = "...............k",
      [8] = "...5........5...",
      [9] = "...7........7...",
      [10] = "...7........7...",
      [11] = "...8........8..."}},
};

static bool is_indexed(unsigned code)
{
    return code >> 4 == 0x6 || code >> 4 == 0xA || code >> 4 == 0xE || code >> 2 == 0x30 >> 2;
}

/* What each index mode adds, and then what it does if indirect. */
static const char index_cycles[2][17] = {"2323011.14.415..", ".6.6344.47.748.5"};

static void check_index_modes(unsigned prefix, unsigned code, unsigned cycles)
{
    for (unsigned post = 0; post < 0x100; post++) {
        int added = post < 0x80 ? '1' : index_cycles[post >> 4 & 1][post & 0x0F];
        if (added != '.')
            assert_int_equal(run(prefix, code, post, false).count, cycles + (unsigned)added - '0');
    }
}

TEST(every_opcode_and_addressing_mode_takes_the_data_sheets_cycles)
{
    unsigned defined = 0;
    for (size_t i = 0; i < RT_COUNT(maps); i++) {
        for (unsigned code = 0; code < 0x100; code++) {
            if (!maps[i].prefix && (code & 0xFE) == M6809_PREFIX)
                continue;
            const char *row = maps[i].rows[code >> 4];
            int digit = row ? row[code & 0x0F] : '.';
            unsigned cycles = (unsigned)(digit > '9' ? digit - 'a' + 10 : digit - '0');
            m6809_bus bus = run(maps[i].prefix, code, is_indexed(code) ? 0x84 : 0, false);
            assert_int_equal(bus.is_undefined, digit == '.');
            if (digit == '.')
                continue;
            defined++;
            assert_int_equal(bus.count, cycles);
            if (is_indexed(code))
                check_index_modes(maps[i].prefix, code, cycles);
        }
    }
    assert_int_equal(defined, 268);
}

TEST(lists_branches_and_interrupts_add_their_cycles)
{
    for (unsigned list = 0; list < 0x100; list++) {
        unsigned bytes = 0;
        for (unsigned bit = 0; bit < 8; bit++)
            bytes += (list >> bit & 1) * (bit < 4 ? 1 : 2);
        for (unsigned code = 0x34; code <= 0x37; code++)
            assert_int_equal(run(0, code, list, false).count, 5 + bytes);
    }
    for (unsigned code = 0x22; code <= 0x2F; code++) {
        assert_int_equal(run(0, code, 0, true).count, 3);
        assert_int_equal(run(M6809_PREFIX, code, 0, true).count, 6);
    }
    const struct {
        uint16_t vector;
        bool has_stacked;
        const char *cycles;
    } interrupts[] = {{M6809_IRQ, false, "---wwwwwwwwwwww-rr-"},
                      {M6809_FIRQ, false, "---www-rr-"},
                      {M6809_IRQ, true, "-rr-"}};
    for (size_t i = 0; i < RT_COUNT(interrupts); i++) {
        m6809_bus bus = {0};
        m6809_interrupt(&(m6809){0}, &bus, interrupts[i].vector, interrupts[i].has_stacked);
        assert_string_equal(bus.cycles, interrupts[i].cycles);
    }
}

TEST(each_access_is_on_the_cycle_that_the_chart_gives)
{
    const struct {
        unsigned code, post;
        const char *cycles;
    } charts[] = {
        {0x97, 0, "ff-w"},         /* sta <n */
        {0xDD, 0, "ff-ww"},        /* std <n */
        {0x0F, 0, "ff-r-w"},       /* clr <n */
        {0x0D, 0, "ff-r--"},       /* tst <n */
        {0xF3, 0, "fff-rr-"},      /* addd n */
        {0xEC, 0xC1, "ff----rr"},  /* ldd ,u++ */
        {0xA7, 0x98, "fff-rr-w"},  /* sta [n,x] */
        {0xBD, 0, "fff---ww"},     /* jsr n */
        {0x39, 0, "f-rr-"},        /* rts */
        {0x36, 0x06, "ff---ww"},   /* pshu d */
        {0x37, 0x86, "ff--rrrr-"}, /* pulu d,pc */
    };
    for (size_t i = 0; i < RT_COUNT(charts); i++)
        assert_string_equal(run(0, charts[i].code, charts[i].post, false).cycles, charts[i].cycles);
}

TEST(instructions_are_disassembled)
{
    const struct {
        uint8_t bytes[RT_CODE_BYTES];
        const char *text;
    } cases[] = {{{0x10, 0xAC, 0x99, 0x12, 0x34}, "cmpy [$1234,x]"},
                 {{0xA6, 0x7F}, "lda -1,s"},
                 {{0x30, 0x8C, 0xFD}, "leax $1000,pcr"},
                 {{0x37, 0xC6}, "pulu a,b,s,pc"},
                 {{0x1F, 0x8B}, "tfr a,dp"},
                 {{0x10, 0x27, 0xFF, 0xFC}, "lbeq $1000"},
                 {{0x01}, "fcb $01"}};
    for (size_t i = 0; i < RT_COUNT(cases); i++) {
        char text[32];
        m6809_disassemble(cases[i].bytes, START, text, sizeof text);
        assert_string_equal(text, cases[i].text);
    }
}

/* The 6522 */

/* A timer that was given this count on cycle START. */
static via started(via_register low, uint8_t count, uint8_t acr)
{
    via chip;
    via_reset(&chip);
    via_write(&chip, VIA_ACR, acr, START - 8);
    via_write(&chip, low, count, START - 4);
    via_write(&chip, low + 1, 0, START);
    return chip;
}

TEST(timer_1_reloads_after_it_passes_zero_and_timer_2_runs_on)
{
    static const uint8_t counts[2][9] = {{4, 3, 2, 1, 0, 255, 4, 3, 2},
                                         {4, 3, 2, 1, 0, 255, 254, 253, 252}};
    for (unsigned gap = 1; gap <= RT_COUNT(counts[0]); gap++) {
        via first = started(VIA_T1_LOW, 4, VIA_T1_DRIVES_PB7);
        via second = started(VIA_T2_LOW, 4, 0);
        assert_int_equal(via_read(&first, VIA_IFR, START + gap), gap >= 6 ? VIA_FLAG_T1 : 0);
        assert_int_equal(via_read(&first, VIA_PORT_B, START + gap) >> 7, gap >= 6);
        assert_int_equal(via_read(&second, VIA_IFR, START + gap), gap >= 6 ? VIA_FLAG_T2 : 0);
        assert_int_equal(via_read(&first, VIA_T1_LOW, START + gap), counts[0][gap - 1]);
        assert_int_equal(via_read(&second, VIA_T2_LOW, START + gap), counts[1][gap - 1]);
    }
}

TEST(a_flag_cannot_be_cleared_as_it_is_set_and_only_a_free_timer_sets_it_again)
{
    for (unsigned acr = 0; acr <= VIA_T1_RUNS_FREE; acr += VIA_T1_RUNS_FREE) {
        via chip = started(VIA_T1_LOW, 3, (uint8_t)acr);
        via_write(&chip, VIA_IFR, 0x7F, START + 5);
        assert_int_equal(via_read(&chip, VIA_IFR, START + 6), VIA_FLAG_T1);
        via_write(&chip, VIA_IFR, 0x7F, START + 7);
        assert_int_equal(via_read(&chip, VIA_IFR, START + 9), 0);
        assert_int_equal(via_read(&chip, VIA_IFR, START + 10), acr ? VIA_FLAG_T1 : 0);
    }
}

TEST(the_shift_register_takes_17_cycles_and_an_access_within_them_does_not_restart_it)
{
    static const uint8_t gaps[] = {7, 7, 2, 11, 14};
    static const uint8_t reads[] = {0x08, 0x80, 0x01, 0x01, 0x80};
    via chip;
    rt_cycle now = START;
    via_reset(&chip);
    via_write(&chip, VIA_ACR, 0x18, now - 4);
    via_write(&chip, VIA_SHIFT, 0x01, now);
    for (size_t i = 0; i < RT_COUNT(gaps); i++)
        assert_int_equal(via_read(&chip, VIA_SHIFT, now += gaps[i]), reads[i]);
}

TEST(a_handshake_holds_ca2_low_until_ca1_answers)
{
    via chip;
    via_reset(&chip);
    via_write(&chip, VIA_PCR, VIA_HANDSHAKE << 1, START);
    assert_true(via_ca2(&chip));
    via_write(&chip, VIA_PORT_A, 0, START + 4);
    assert_false(via_ca2(&chip));
    via_set_ca1(&chip, false);
    assert_true(via_ca2(&chip));
    assert_int_equal(via_read(&chip, VIA_IFR, START + 8), VIA_FLAG_CA1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_opcode_and_addressing_mode_takes_the_data_sheets_cycles),
        cmocka_unit_test(lists_branches_and_interrupts_add_their_cycles),
        cmocka_unit_test(each_access_is_on_the_cycle_that_the_chart_gives),
        cmocka_unit_test(instructions_are_disassembled),
        cmocka_unit_test(timer_1_reloads_after_it_passes_zero_and_timer_2_runs_on),
        cmocka_unit_test(a_flag_cannot_be_cleared_as_it_is_set_and_only_a_free_timer_sets_it_again),
        cmocka_unit_test(
            the_shift_register_takes_17_cycles_and_an_access_within_them_does_not_restart_it),
        cmocka_unit_test(a_handshake_holds_ca2_low_until_ca1_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
