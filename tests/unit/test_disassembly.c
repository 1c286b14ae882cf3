/* The text and length of instructions whose operands are easily misread. */
#include "unit.h"

#include "cpu/m6809/m6809.h"
#include "cpu/z80/z80.h"

enum { START = 0x1000, TEXT_BYTES = 40 };

typedef struct instruction {
    uint8_t bytes[6];
    unsigned length;
    const char *text;
} instruction;

TEST(the_z80_shows_its_undocumented_operands)
{
    static const instruction cases[] = {
        {{0xDD, 0xCB, 0xFE, 0x80}, 4, "res 0, (ix-2), b"},
        {{0xFD, 0xCB, 0x02, 0xFE}, 4, "set 7, (iy+2)"},
        {{0xFD, 0xCB, 0x02, 0x07}, 4, "rlc (iy+2), a"},
        {{0xDD, 0xCB, 0x00, 0x48}, 4, "bit 1, (ix+0)"},
        {{0xDD, 0x65}, 2, "ld ixh, ixl"},
        {{0xDD, 0x66, 0x01}, 3, "ld h, (ix+1)"},
        {{0xED, 0x70}, 2, "in f, (c)"},
        {{0xED, 0x71}, 2, "out (c), 0"},
        {{0xED, 0x5E}, 2, "im 2"},
        {{0xFD, 0xE9}, 2, "jp (iy)"},
        {{0xFE, 0x12}, 2, "cp $12"},
        {{0xFF}, 1, "rst $38"},
    };
    for (size_t i = 0; i < RT_COUNT(cases); i++) {
        char text[TEXT_BYTES];
        z80_disassemble(cases[i].bytes, START, text, sizeof text);
        assert_string_equal(text, cases[i].text);
        assert_int_equal(z80_decode(cases[i].bytes, START).length, cases[i].length);
    }
}

TEST(the_6809_shows_a_byte_offset_with_its_sign)
{
    static const instruction cases[] = {
        {{0xA6, 0x88, 0x92}, 3, "lda -110,x"},
        {{0x10, 0xAE, 0xF8, 0x20}, 4, "ldy [32,s]"},
        {{0xA6, 0x8C, 0xFD}, 3, "lda $1000,pcr"},
    };
    for (size_t i = 0; i < RT_COUNT(cases); i++) {
        char text[TEXT_BYTES];
        m6809_disassemble(cases[i].bytes, START, text, sizeof text);
        assert_string_equal(text, cases[i].text);
        assert_int_equal(m6809_decode(cases[i].bytes, START).length, cases[i].length);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_z80_shows_its_undocumented_operands),
        cmocka_unit_test(the_6809_shows_a_byte_offset_with_its_sign),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
