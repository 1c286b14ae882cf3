/* The flags that follow from a result alone. */
#include "cpu/z80/arithmetic.h"

#define PLAIN(n) (((n) & (Z80_S | Z80_SPARE)) | ((n) ? 0 : Z80_Z))
#define LOGIC(n) (PLAIN(n) | (0x9669 >> (((n) ^ (n) >> 4) & 15) & 1) * Z80_PV)
#define UP(n) (PLAIN(n) | ((n) % 16 == 0) * Z80_H | ((n) == 0x80) * Z80_PV)
#define DOWN(n) (PLAIN(n) | ((n) % 16 == 15) * Z80_H | ((n) == 0x7F) * Z80_PV | Z80_N)

#define FOUR(f, n) f(n), f((n) + 1), f((n) + 2), f((n) + 3)
#define SIXTEEN(f, n) FOUR(f, n), FOUR(f, (n) + 4), FOUR(f, (n) + 8), FOUR(f, (n) + 12)
#define QUARTER(f, n)                                                                              \
    SIXTEEN(f, n), SIXTEEN(f, (n) + 16), SIXTEEN(f, (n) + 32), SIXTEEN(f, (n) + 48)
#define EACH_BYTE(f) QUARTER(f, 0), QUARTER(f, 64), QUARTER(f, 128), QUARTER(f, 192)

const uint8_t z80_plain_flags[256] = {EACH_BYTE(PLAIN)};
const uint8_t z80_logic_flags[256] = {EACH_BYTE(LOGIC)};
const uint8_t z80_step_flags[2][256] = {{EACH_BYTE(UP)}, {EACH_BYTE(DOWN)}};
