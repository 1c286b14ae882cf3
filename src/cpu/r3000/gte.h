/* The Geometry Transformation Engine, coprocessor 2 of the PlayStation's R3000A.
 *
 * Results and flags follow psx-spx, with the faults that it lists: the far colour and the fourth
 * matrix of MVMVA, the flag for IR3 in RTPS, and the Newton-Raphson division. A command runs at
 * once; the processor is told how long it takes, and stalls. The opcodes that psx-spx leaves
 * unnamed only clear FLAG. All zeros is a valid state. */
#ifndef RT_CPU_R3000_GTE_H
#define RT_CPU_R3000_GTE_H

#include "core/compiler.h"

#include <stdint.h>
#include <string.h>

/* Each matrix has a vector that is added to its product. */
enum { GTE_ROTATION, GTE_LIGHT, GTE_COLOUR, GTE_MATRICES };
enum { GTE_TRANSLATION, GTE_BACKGROUND, GTE_FAR_COLOUR };

typedef struct rt_gte {
    int16_t v[3][4]; /* X, Y, Z and a spare */
    int16_t ir[4];
    int32_t mac[4];
    uint32_t sxy[3];
    uint16_t sz[4];
    uint32_t rgb[4]; /* the FIFO, and RES1 */
    uint32_t rgbc, lzcs;
    int16_t matrix[GTE_MATRICES][10]; /* by rows, and a spare */
    int32_t offset[GTE_MATRICES][3];
    int32_t ofx, ofy, dqb;
    uint16_t otz, h;
    int16_t dqa, zsf3, zsf4, spare;
    uint32_t flag; /* without bit 31, which is made when read */
} rt_gte;

/* Registers 0-31 hold data, and 32-63 control. Most are a plain part of the state. */
enum { GTE_REGISTERS = 64 };
enum { GTE_WORD, GTE_SIGNED_HALF, GTE_UNSIGNED_HALF, GTE_DERIVED };
typedef struct rt_gte_place {
    uint8_t offset, form;
} rt_gte_place;

extern const rt_gte_place rt_gte_places[GTE_REGISTERS];
uint32_t rt_gte_read_derived(const rt_gte *gte, unsigned reg);
void rt_gte_write_derived(rt_gte *gte, unsigned reg, uint32_t value);

RT_INLINE uint32_t rt_gte_read(const rt_gte *gte, unsigned reg)
{
    rt_gte_place place = rt_gte_places[reg];
    uint32_t word = 0;
    uint16_t half = 0;
    if (RT_LIKELY(place.form == GTE_WORD)) {
        memcpy(&word, (const char *)gte + place.offset, sizeof word);
        return word;
    }
    if (RT_UNLIKELY(place.form == GTE_DERIVED))
        return rt_gte_read_derived(gte, reg);
    memcpy(&half, (const char *)gte + place.offset, sizeof half);
    return place.form == GTE_SIGNED_HALF ? (uint32_t)(int16_t)half : half;
}

RT_INLINE void rt_gte_write(rt_gte *gte, unsigned reg, uint32_t value)
{
    rt_gte_place place = rt_gte_places[reg];
    uint16_t half = (uint16_t)value;
    if (RT_LIKELY(place.form == GTE_WORD))
        memcpy((char *)gte + place.offset, &value, sizeof value);
    else if (RT_LIKELY(place.form != GTE_DERIVED))
        memcpy((char *)gte + place.offset, &half, sizeof half);
    else
        rt_gte_write_derived(gte, reg, value);
}

/* Runs a COP2 command. Returns the cycles until its results can be read. */
unsigned rt_gte_run(rt_gte *gte, uint32_t instruction);

/* The command's mnemonic, in lower case; "cop2" if it has none. */
const char *rt_gte_name(uint32_t instruction);

#endif
