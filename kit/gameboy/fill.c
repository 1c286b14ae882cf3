/* Filling, which is copying from a short run of one value. */
#include "hardware.h"

#include <string.h>

enum { RUN = 96 };

void kit_fill(kit_access access, unsigned to, unsigned char value, unsigned bytes)
{
    unsigned char run[RUN];
    memset(run, value, bytes < RUN ? bytes : RUN);
    for (; bytes > RUN; bytes -= RUN, to += RUN)
        kit_copy(access, to, run, RUN);
    kit_copy(access, to, run, bytes);
}

void kit_fill_map(kit_access access, unsigned map, unsigned char x, unsigned char y,
                  unsigned char width, unsigned char height, unsigned char cell)
{
    unsigned char row[KIT_MAP_SIDE];
    if (width > KIT_MAP_SIDE)
        width = KIT_MAP_SIDE;
    memset(row, cell, width);
    kit_write_map(access, map, x, y, width, height, row, 0);
}
