/* `.ihx`: the bytes that sdcc's linker made, in Intel's hexadecimal records. They show which pages
 * hold the program that its names are for, and which hold other code at the same addresses. */
#include "symbols/readers.h"

#include <string.h>

enum { ADDRESSES = RT_PAGELESS_END - RT_PAGELESS, PAGE_BYTES = 0x4000 };
enum { COUNT, ADDRESS_HIGH, ADDRESS_LOW, TYPE, DATA, LONGEST_RECORD = DATA + UINT8_MAX + 1 };
enum { TYPE_DATA = 0, TYPE_END = 1 };
/* So many bytes are compared, over gaps no longer than the other. */
enum { EVIDENCE_BYTES = 32, LONGEST_GAP = 64 };

struct rt_linked_bytes {
    uint8_t bytes[ADDRESSES];
    bool is_there[ADDRESSES];
    uint32_t last_before[ADDRESSES]; /* or at; RT_NONE if there is none */
};

static bool read_record(const char *text, uint8_t record[LONGEST_RECORD])
{
    size_t size = strlen(text) / 2;
    if (*text++ != ':' || size <= DATA || size > LONGEST_RECORD)
        return false;
    for (size_t i = 0; i < size; i++) {
        uint32_t byte;
        if (!rt_parse_number((char[]){'$', text[2 * i], text[2 * i + 1], 0}, 16, &byte))
            return false;
        record[i] = (uint8_t)byte;
    }
    return size == DATA + record[COUNT] + 1U;
}

/* A file with addresses of more than 16 bits says nothing of the pages. */
bool rt_read_ihx(rt_symbols *symbols, rt_file *file, rt_error *error)
{
    rt_lines lines;
    if (!rt_open_lines(&lines, file, 0, error))
        return false;
    struct rt_linked_bytes *linked = RT_NEW(symbols->heap, struct rt_linked_bytes, 1);
    while (rt_next_line(&lines)) {
        uint8_t record[LONGEST_RECORD];
        if (!read_record(rt_next_word(&lines), record))
            return RT_FAIL_LINE(&lines, error, "expected a record of Intel hexadecimal");
        if (record[TYPE] > TYPE_END)
            return true;
        for (unsigned i = 0; record[TYPE] == TYPE_DATA && i < record[COUNT]; i++) {
            uint16_t address = (uint16_t)((record[ADDRESS_HIGH] << 8 | record[ADDRESS_LOW]) + i);
            linked->bytes[address] = record[DATA + i];
            linked->is_there[address] = true;
        }
    }
    for (uint32_t address = 0, last = RT_NONE; address < ADDRESSES; address++)
        linked->last_before[address] = last = linked->is_there[address] ? address : last;
    symbols->linked_bytes = symbols->has_all_names ? linked : NULL;
    return true;
}

/* A program changes some of its own bytes, so most must match, not all. An address that the linker
 * left empty, as it does a variable's, goes with the last that it filled. */
bool rt_is_program_at(const rt_symbols *symbols, uint32_t address)
{
    const struct rt_linked_bytes *linked = symbols->linked_bytes;
    if (!linked || linked->last_before[address] == RT_NONE)
        return true;
    uint32_t middle = linked->last_before[address];
    unsigned same = 0;
    unsigned compared = 0;
    for (uint32_t step = 0; step < 2 * LONGEST_GAP && compared < EVIDENCE_BYTES; step++) {
        uint32_t at = step % 2 ? middle - 1 - step / 2 : middle + step / 2;
        if (at / PAGE_BYTES != middle / PAGE_BYTES || !linked->is_there[at])
            continue;
        compared++;
        same += symbols->peek(symbols->peeked, at).value == linked->bytes[at];
    }
    return 2 * same > compared;
}
