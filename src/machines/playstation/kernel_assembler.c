/* The assembler for the kernel's few routines in MIPS code, so that building needs no other.
 *
 * Statements end with `;`, and each makes one word. A label ends with `:`. An operand is a
 * register, a number, a label, a routine or one of the kernel's places. `trap` makes two words, and
 * has the routine's C function served. Delay slots are written out. */
#include "machines/playstation/kernel.h"

#include <stdlib.h>

enum { PRIMARY, SPECIAL, SIGN, CONTROL, GEOMETRY, NO_GROUP };
enum { TOKEN_BYTES = 40, S_SHIFT = 21, T_SHIFT = 16, D_SHIFT = 11, AMOUNT_SHIFT = 6 };

static const struct {
    const char *mnemonic;
    uint8_t group, code, form;
} kinds[] = {
#define R3000_OP(name, mnemonic, group, code, form) {mnemonic, group, code, R3000_FORM_##form},
#include "cpu/r3000/opcodes.def"
#undef R3000_OP
};

/* A letter for each operand: the register fields `s`, `t` and `d`, a shift's `a`mount, an
 * `i`mmediate, and the target of a `b`ranch or `j`ump. */
static const char *const operands[] = {[R3000_FORM_SHIFT] = "dta",
                                       [R3000_FORM_SHIFT_BY] = "dts",
                                       [R3000_FORM_REGISTERS] = "dst",
                                       [R3000_FORM_SIGNED] = "tsi",
                                       [R3000_FORM_UNSIGNED] = "tsi",
                                       [R3000_FORM_UPPER] = "ti",
                                       [R3000_FORM_PRODUCT] = "st",
                                       [R3000_FORM_FROM_PRODUCT] = "d",
                                       [R3000_FORM_TO_PRODUCT] = "s",
                                       [R3000_FORM_TO_COPROCESSOR] = "td",
                                       [R3000_FORM_PLAIN] = "",
                                       [R3000_FORM_EXCEPTION] = "",
                                       [R3000_FORM_FROM_COPROCESSOR] = "td",
                                       [R3000_FORM_LOAD] = "tis",
                                       [R3000_FORM_STORE] = "tis",
                                       [R3000_FORM_COMPARE] = "stb",
                                       [R3000_FORM_TEST] = "sb",
                                       [R3000_FORM_JUMP] = "j",
                                       [R3000_FORM_CALL] = "j",
                                       [R3000_FORM_JUMP_TO] = "s",
                                       [R3000_FORM_CALL_TO] = "s"};

static const struct {
    const char *mnemonic, *operands;
    r3000_kind kind;
} aliases[] = {{"nop", "", R3000_SLL}, {"move", "ds", R3000_ADDU}, {"li", "ti", R3000_ADDIU},
               {"b", "b", R3000_BEQ},  {"beqz", "sb", R3000_BEQ},  {"bnez", "sb", R3000_BNE}};

static const struct {
    const char *name;
    uint32_t value;
} places[] = {{"sr", R3000_SR},
              {"cause", R3000_CAUSE},
              {"epc", R3000_EPC},
              {"io", PS_IO >> 16},
              {"i_stat", PS_I_STAT},
              {"i_mask", PS_I_MASK},
              {"a_table", PS_A_TABLE},
              {"b_table", PS_B_TABLE},
              {"c_table", PS_C_TABLE},
              {"chains", PS_CHAINS},
              {"process", PS_PROCESS},
              {"events", PS_EVENTS},
              {"events_size", PS_EVENTS + R3000_WORD},
              {"exception_stack", PS_EXCEPTION_STACK},
              {"entry_hook", PS_ENTRY_HOOK},
              {"random_seed", PS_RANDOM_SEED},
              {"configuration", PS_CONFIGURATION},
              {"configured_stack", PS_CONFIGURATION + 2 * R3000_WORD},
              {"pad_clears", PS_PAD_CLEARS},
              {"pads_enabled", PS_PADS_ENABLED},
              {"card_status", PS_CARD_STATUS}};

typedef struct assembly {
    const ps *board;
    const char *code, *next;
    uint32_t start;
    char token[TOKEN_BYTES];
    bool has_failed;
} assembly;

/* A word, a label with its colon, or a semicolon. False at the end. */
static bool take(assembly *work)
{
    work->next += strspn(work->next, " ,()");
    size_t length = *work->next == ';' ? 1 : strcspn(work->next, " ,();");
    length = RT_MIN(length, TOKEN_BYTES - 1);
    memcpy(work->token, work->next, length);
    work->token[length] = 0;
    work->next += length;
    return length;
}

static bool is(const assembly *work, const char *text)
{
    return strcmp(work->token, text) == 0;
}

static uint32_t find_label(const assembly *work)
{
    assembly scan = {.next = work->code};
    size_t length = strlen(work->token);
    for (uint32_t address = work->start; take(&scan);) {
        if (strncmp(scan.token, work->token, length) == 0 && scan.token[length] == ':')
            return address;
        address += is(&scan, ";") || is(&scan, "trap") ? R3000_WORD : 0;
    }
    return 0;
}

static uint32_t take_value(assembly *work)
{
    char *end = NULL;
    work->has_failed |= !take(work);
    long number = strtol(work->token, &end, 0);
    if (!*end)
        return (uint32_t)number;
    for (unsigned i = 0; i <= R3000_RA; i++)
        if (is(work, r3000_register_names[i]))
            return i;
    for (size_t i = 0; i < RT_COUNT(places); i++)
        if (is(work, places[i].name))
            return places[i].value;
    uint32_t address = find_label(work);
    address = address ? address : ps_routine_address(work->board, work->token);
    work->has_failed |= !address;
    return address;
}

static uint32_t opcode_of(r3000_kind kind)
{
    enum { COPROCESSOR_0 = 0x10, PRIMARY_SHIFT = 26, RFE_FUNCTION = 0x10 };
    uint32_t code = kinds[kind].code;
    switch (kinds[kind].group) {
    case SPECIAL:
        return code | (kind == R3000_JALR ? R3000_RA << D_SHIFT : 0);
    case SIGN:
        return 1 << PRIMARY_SHIFT | code << T_SHIFT;
    case CONTROL:
        return COPROCESSOR_0 << PRIMARY_SHIFT | code << S_SHIFT |
               (kind == R3000_RFE ? RFE_FUNCTION : 0);
    default:
        return code << PRIMARY_SHIFT;
    }
}

static uint32_t field_of(char letter, uint32_t value, uint32_t address)
{
    enum { JUMP_FIELD = 0x03FFFFFF };
    switch (letter) {
    case 's':
        return value << S_SHIFT;
    case 't':
        return value << T_SHIFT;
    case 'd':
        return value << D_SHIFT;
    case 'a':
        return value << AMOUNT_SHIFT;
    case 'b':
        return (uint16_t)((value - address) / R3000_WORD - 1);
    case 'j':
        return value / R3000_WORD & JUMP_FIELD;
    default:
        return (uint16_t)value;
    }
}

static uint32_t take_instruction(assembly *work, uint32_t address)
{
    const char *letters = NULL;
    r3000_kind kind = R3000_SLL;
    for (size_t i = 0; i < RT_COUNT(aliases) && !letters; i++) {
        kind = aliases[i].kind;
        letters = is(work, aliases[i].mnemonic) ? aliases[i].operands : NULL;
    }
    for (unsigned i = 0; i < R3000_KINDS && !letters; i++) {
        kind = i;
        letters = is(work, kinds[i].mnemonic) ? operands[kinds[i].form] : NULL;
    }
    work->has_failed |= !letters;
    uint32_t word = opcode_of(kind);
    for (; letters && *letters; letters++)
        word |= field_of(*letters, take_value(work), address);
    return word;
}

unsigned ps_assemble(const ps *board, const char *code, uint32_t address, unsigned index,
                     uint32_t words[PS_LONGEST_ROUTINE])
{
    assembly work = {board, code, code, .start = address};
    unsigned count = 0;
    while (take(&work)) {
        if (strchr(work.token, ':'))
            continue;
        if (count + 2 > PS_LONGEST_ROUTINE)
            return 0;
        if (is(&work, "trap")) {
            words[count++] = PS_TRAP + index;
            words[count] = PS_TRAP + PS_TRAP_PAYS;
        } else {
            words[count] = take_instruction(&work, address + count * R3000_WORD);
        }
        count++;
        if (!take(&work) || !is(&work, ";") || work.has_failed)
            return 0;
    }
    return count;
}
