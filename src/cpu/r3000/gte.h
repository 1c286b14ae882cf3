/* The Geometry Transformation Engine, coprocessor 2 of the PlayStation's R3000A.
 *
 * Results and flags follow psx-spx, with the faults that it lists: the far colour and the fourth
 * matrix of MVMVA, the flag for IR3 in RTPS, and the Newton-Raphson division. A command runs at
 * once; the processor is told how long it takes, and stalls. The opcodes that psx-spx leaves
 * unnamed only clear FLAG. All zeros is a valid state. */
#ifndef RT_CPU_R3000_GTE_H
#define RT_CPU_R3000_GTE_H

#include <stdint.h>

/* Each matrix has a vector that is added to its product. */
enum { GTE_ROTATION, GTE_LIGHT, GTE_COLOUR, GTE_MATRICES };
enum { GTE_TRANSLATION, GTE_BACKGROUND, GTE_FAR_COLOUR };

typedef struct rt_gte {
    int16_t v[3][4]; /* X, Y, Z and a spare */
    int16_t ir[4];
    int32_t mac[4];
    uint32_t sxy[3];
    uint32_t sz[4];
    uint32_t rgb[4]; /* the FIFO, and RES1 */
    uint32_t rgbc, otz, lzcs;
    int16_t matrix[GTE_MATRICES][10]; /* by rows, and a spare */
    int32_t offset[GTE_MATRICES][3];
    int32_t ofx, ofy, h, dqa, dqb, zsf3, zsf4;
    uint32_t flag; /* without bit 31, which is made when read */
} rt_gte;

/* Registers 0-31 hold data, and 32-63 control. */
uint32_t rt_gte_read(const rt_gte *gte, unsigned reg);
void rt_gte_write(rt_gte *gte, unsigned reg, uint32_t value);

/* Runs a COP2 command. Returns the cycles until its results can be read. */
unsigned rt_gte_run(rt_gte *gte, uint32_t instruction);

/* The command's mnemonic, in lower case; "cop2" if it has none. */
const char *rt_gte_name(uint32_t instruction);

#endif
