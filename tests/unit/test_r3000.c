/* The R3000A's disassembler, against the encodings in psx-spx. */
#include "unit.h"

#include "cpu/r3000/r3000.h"

TEST(each_form_of_instruction_is_written_with_its_operands)
{
    static const struct {
        uint32_t word;
        const char *text;
    } cases[] = {
        {0x00000000, "nop"},
        {0x00041143, "sra v0, a0, 5"},
        {0x00A41004, "sllv v0, a0, a1"},
        {0x00851023, "subu v0, a0, a1"},
        {0x27BDFFE0, "addiu sp, sp, -32"},
        {0x3082FFFF, "andi v0, a0, 0xFFFF"},
        {0x3C011F80, "lui at, 0x1F80"},
        {0x0085001B, "divu a0, a1"},
        {0x00001010, "mfhi v0"},
        {0x00800013, "mtlo a0"},
        {0x88820003, "lwl v0, 3(a0)"},
        {0xAC40FFFC, "sw zero, -4(v0)"},
        {0xE8860000, "swc2 $6, 0(a0)"},
        {0x40026800, "mfc0 v0, $13"},
        {0x48C4F800, "ctc2 a0, $31"},
        {0x4A486012, "mvmva 0x0486012"},
        {0x42000010, "rfe"},
        {0x1549FFFC, "bne t2, t1, 0x8000FFF4"},
        {0x04910002, "bgezal a0, 0x8001000C"},
        {0x0C004010, "jal 0x80010040"},
        {0x0140F809, "jalr ra, t2"},
        {0x0000000C, "syscall"},
        {0x0007000D, "break 0x1C00"},
        {0x42000008, ".word 0x42000008"},
        {0x44020000, "cop 0x44020000"},
    };
    for (size_t i = 0; i < RT_COUNT(cases); i++) {
        uint32_t word = cases[i].word;
        const uint8_t bytes[RT_CODE_BYTES] = {(uint8_t)word, (uint8_t)(word >> 8),
                                              (uint8_t)(word >> 16), (uint8_t)(word >> 24)};
        char text[32];
        r3000_disassemble(bytes, 0x80010000, text, sizeof text);
        assert_string_equal(text, cases[i].text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_form_of_instruction_is_written_with_its_operands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
