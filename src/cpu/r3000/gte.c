/* The GTE's commands. Lanes 1 to 3 are X, Y and Z, or red, green and blue. */
#include "cpu/r3000/gte.h"

#include "core/compiler.h"

/* Lane n's flag is n bits below the one named for lane 0. */
enum {
    MAC_HIGH_BIT = 31,
    MAC_LOW_BIT = 28,
    IR_CLAMPED_BIT = 25,
    COLOUR_CLAMPED_BIT = 22,
    Z_CLAMPED = 1 << 18,
    DIVIDE_OVERFLOW = 1 << 17,
    MAC0_HIGH = 1 << 16,
    MAC0_LOW = 1 << 15,
    SX_CLAMPED = 1 << 14,
    SY_CLAMPED = 1 << 13,
    IR0_CLAMPED = 1 << 12
};

enum { OPCODES = 64, SF = 1 << 19, LM = 1 << 10, FRACTION = 12, ONE = 1 << FRACTION };
enum { MAC_BITS = 44, LARGEST_QUOTIENT = 0x1ffff };

/* What the sf and lm bits ask for. */
typedef struct scale {
    unsigned shift;
    int32_t least;
} scale;

static const int32_t no_offset[3];

RT_INLINE scale scale_of(uint32_t instruction)
{
    return (scale){instruction & SF ? FRACTION : 0, instruction & LM ? 0 : INT16_MIN};
}

RT_INLINE int32_t clamp(rt_gte *gte, int32_t value, int32_t least, int32_t most, uint32_t flag)
{
    if (RT_LIKELY((uint32_t)value - (uint32_t)least <= (uint32_t)(most - least)))
        return value;
    gte->flag |= flag;
    return value < least ? least : most;
}

/* A sum as the 44 bits of a lane's accumulator hold it. */
RT_INLINE int64_t accumulate(rt_gte *gte, unsigned lane, int64_t sum)
{
    int64_t held = (int64_t)((uint64_t)sum << (64 - MAC_BITS)) >> (64 - MAC_BITS);
    if (RT_UNLIKELY(held != sum))
        gte->flag |= 1U << ((sum < 0 ? MAC_LOW_BIT : MAC_HIGH_BIT) - lane);
    return held;
}

RT_INLINE int64_t check_mac0(rt_gte *gte, int64_t sum)
{
    if (RT_UNLIKELY(sum != (int32_t)sum))
        gte->flag |= sum < 0 ? MAC0_LOW : MAC0_HIGH;
    return sum;
}

RT_INLINE int32_t to_ir(rt_gte *gte, unsigned lane, int64_t sum, scale how)
{
    uint32_t flag = 1U << (IR_CLAMPED_BIT - lane);
    return clamp(gte, (int32_t)(sum >> how.shift), how.least, INT16_MAX, flag);
}

RT_INLINE void set_lane(rt_gte *gte, unsigned lane, int64_t sum, scale how)
{
    gte->mac[lane] = (int32_t)(sum >> how.shift);
    gte->ir[lane] = (int16_t)to_ir(gte, lane, sum, how);
}

/* Overflow is flagged after each addition, but only a huge offset can bring it about. */
RT_INLINE int64_t dot(rt_gte *gte, unsigned lane, const int16_t *matrix, const int32_t *offset,
                      const int16_t *vector)
{
    const int16_t *row = &matrix[3 * (lane - 1)];
    int64_t sum = (int64_t)offset[lane - 1] * ONE;
    if (RT_LIKELY((uint32_t)offset[lane - 1] + (1U << 30) < 1U << 31))
        return sum + (int64_t)row[0] * vector[0] + (int64_t)row[1] * vector[1] +
               (int64_t)row[2] * vector[2];
    for (unsigned i = 0; i < 3; i++)
        sum = accumulate(gte, lane, sum + row[i] * vector[i]);
    return sum;
}

RT_INLINE void transform(rt_gte *gte, const int16_t *matrix, const int32_t *offset,
                         const int16_t *vector, scale how)
{
    int64_t x = dot(gte, 1, matrix, offset, vector);
    int64_t y = dot(gte, 2, matrix, offset, vector);
    int64_t z = dot(gte, 3, matrix, offset, vector);
    set_lane(gte, 1, x, how);
    set_lane(gte, 2, y, how);
    set_lane(gte, 3, z, how);
}

/* H / z in 1.16, by one Newton-Raphson step from a first guess that the chip keeps in a table. */
RT_INLINE uint32_t divide(rt_gte *gte, uint32_t z)
{
    if (RT_UNLIKELY((uint32_t)gte->h >= z * 2)) {
        gte->flag |= DIVIDE_OVERFLOW;
        return LARGEST_QUOTIENT;
    }
    unsigned shift = 15 - rt_highest_bit(z);
    uint32_t divisor = z << shift;
    uint32_t guess = RT_MAX((0x40000 / ((divisor + 0x40) >> 7) + 1) / 2, 0x101);
    uint32_t error = (0x2000080 - divisor * guess) >> 8;
    uint64_t reciprocal = (0x80 + error * guess) >> 8;
    uint64_t quotient = (reciprocal * ((uint32_t)gte->h << shift) + 0x8000) >> 16;
    return (uint32_t)RT_MIN(quotient, LARGEST_QUOTIENT);
}

RT_INLINE uint32_t to_screen(rt_gte *gte, int64_t sum, uint32_t flag)
{
    return (uint16_t)clamp(gte, (int32_t)(check_mac0(gte, sum) >> 16), -0x400, 0x3ff, flag);
}

/* Pushes a vertex on the screen FIFOs. Returns the quotient, for depth cueing. */
RT_INLINE int64_t project(rt_gte *gte, const int16_t *vector, scale how)
{
    const int16_t *matrix = gte->matrix[GTE_ROTATION];
    const int32_t *offset = gte->offset[GTE_TRANSLATION];
    set_lane(gte, 1, dot(gte, 1, matrix, offset, vector), how);
    set_lane(gte, 2, dot(gte, 2, matrix, offset, vector), how);
    int64_t z = dot(gte, 3, matrix, offset, vector);
    /* IR3 obeys sf and lm, but its flag does not. */
    to_ir(gte, 3, z, (scale){FRACTION, INT16_MIN});
    gte->mac[3] = (int32_t)(z >> how.shift);
    gte->ir[3] = (int16_t)clamp(gte, gte->mac[3], how.least, INT16_MAX, 0);

    uint32_t depth = clamp(gte, (int32_t)(z >> FRACTION), 0, UINT16_MAX, Z_CLAMPED);
    gte->sz[0] = gte->sz[1];
    gte->sz[1] = gte->sz[2];
    gte->sz[2] = gte->sz[3];
    gte->sz[3] = (uint16_t)depth;
    int64_t quotient = divide(gte, depth);
    uint32_t x = to_screen(gte, quotient * gte->ir[1] + gte->ofx, SX_CLAMPED);
    uint32_t y = to_screen(gte, quotient * gte->ir[2] + gte->ofy, SY_CLAMPED);
    gte->sxy[0] = gte->sxy[1];
    gte->sxy[1] = gte->sxy[2];
    gte->sxy[2] = x | y << 16;
    return quotient;
}

RT_INLINE void cue_depth(rt_gte *gte, int64_t quotient)
{
    int64_t sum = check_mac0(gte, quotient * gte->dqa + gte->dqb);
    gte->mac[0] = (int32_t)sum;
    gte->ir[0] = (int16_t)clamp(gte, (int32_t)(sum >> FRACTION), 0, ONE, IR0_CLAMPED);
}

static void rtps(rt_gte *gte, uint32_t instruction)
{
    cue_depth(gte, project(gte, gte->v[0], scale_of(instruction)));
}

RT_INLINE void project_three(rt_gte *gte, scale how)
{
    project(gte, gte->v[0], how);
    project(gte, gte->v[1], how);
    cue_depth(gte, project(gte, gte->v[2], how));
}

/* It is the commonest command, and nearly always has the one scale. */
static void rtpt(rt_gte *gte, uint32_t instruction)
{
    if (RT_LIKELY((instruction & (SF | LM)) == SF))
        project_three(gte, scale_of(SF));
    else
        project_three(gte, scale_of(instruction));
}

static void nclip(rt_gte *gte, uint32_t instruction)
{
    (void)instruction;
    const uint32_t *sxy = gte->sxy;
    int64_t x1 = (int16_t)sxy[1] - (int16_t)sxy[0];
    int64_t x2 = (int16_t)sxy[2] - (int16_t)sxy[0];
    int64_t y1 = (int16_t)(sxy[1] >> 16) - (int16_t)(sxy[0] >> 16);
    int64_t y2 = (int16_t)(sxy[2] >> 16) - (int16_t)(sxy[0] >> 16);
    gte->mac[0] = (int32_t)check_mac0(gte, x1 * y2 - x2 * y1);
}

RT_INLINE void average(rt_gte *gte, int64_t factor, uint32_t depths)
{
    int64_t sum = check_mac0(gte, factor * depths);
    gte->mac[0] = (int32_t)sum;
    gte->otz = (uint16_t)clamp(gte, (int32_t)(sum >> FRACTION), 0, UINT16_MAX, Z_CLAMPED);
}

static void avsz3(rt_gte *gte, uint32_t instruction)
{
    (void)instruction;
    average(gte, gte->zsf3, gte->sz[1] + gte->sz[2] + gte->sz[3]);
}

static void avsz4(rt_gte *gte, uint32_t instruction)
{
    (void)instruction;
    average(gte, gte->zsf4, gte->sz[0] + gte->sz[1] + gte->sz[2] + gte->sz[3]);
}

/* The cross product of the rotation matrix's diagonal and IR. */
static void op(rt_gte *gte, uint32_t instruction)
{
    const int16_t *matrix = gte->matrix[GTE_ROTATION];
    scale how = scale_of(instruction);
    int64_t x = gte->ir[1];
    int64_t y = gte->ir[2];
    int64_t z = gte->ir[3];
    set_lane(gte, 1, z * matrix[4] - y * matrix[8], how);
    set_lane(gte, 2, x * matrix[8] - z * matrix[0], how);
    set_lane(gte, 3, y * matrix[0] - x * matrix[4], how);
}

static void sqr(rt_gte *gte, uint32_t instruction)
{
    for (unsigned lane = 1; lane <= 3; lane++)
        set_lane(gte, lane, gte->ir[lane] * gte->ir[lane], scale_of(instruction));
}

RT_INLINE int32_t channel(uint32_t colour, unsigned lane)
{
    return (int32_t)(colour >> 8 * (lane - 1) & 0xff);
}

static void mvmva(rt_gte *gte, uint32_t instruction)
{
    unsigned which_matrix = instruction >> 17 & 3;
    unsigned which_vector = instruction >> 15 & 3;
    unsigned which_offset = instruction >> 13 & 3;
    scale how = scale_of(instruction);
    const int16_t *source = which_vector < 3 ? gte->v[which_vector] : &gte->ir[1];
    int16_t vector[3] = {source[0], source[1], source[2]};
    const int32_t *offset = which_offset < GTE_MATRICES ? gte->offset[which_offset] : no_offset;

    int16_t stray[9];
    const int16_t *matrix = which_matrix < GTE_MATRICES ? gte->matrix[which_matrix] : stray;
    if (RT_UNLIKELY(matrix == stray)) {
        stray[1] = (int16_t)(channel(gte->rgbc, 1) * 16);
        stray[0] = (int16_t)-stray[1];
        stray[2] = gte->ir[0];
        stray[3] = stray[4] = stray[5] = gte->matrix[GTE_ROTATION][2];
        stray[6] = stray[7] = stray[8] = gte->matrix[GTE_ROTATION][4];
    }
    if (RT_UNLIKELY(which_offset == GTE_FAR_COLOUR)) {
        /* The offset and the first product leave nothing but their flags. */
        const int16_t first[3] = {vector[0]};
        transform(gte, matrix, offset, first, (scale){how.shift, INT16_MIN});
        vector[0] = 0;
        offset = no_offset;
    }
    transform(gte, matrix, offset, vector, how);
}

RT_INLINE void push_colour(rt_gte *gte)
{
    uint32_t colour = gte->rgbc & 0xff000000;
    for (unsigned lane = 1; lane <= 3; lane++) {
        uint32_t flag = 1U << (COLOUR_CLAMPED_BIT - lane);
        colour |= (uint32_t)clamp(gte, gte->mac[lane] >> 4, 0, 0xff, flag) << 8 * (lane - 1);
    }
    gte->rgb[0] = gte->rgb[1];
    gte->rgb[1] = gte->rgb[2];
    gte->rgb[2] = colour;
}

/* Sets a lane to the point IR0 of the way from `near` to the far colour. */
RT_INLINE void fade(rt_gte *gte, unsigned lane, int64_t near, scale how)
{
    int64_t gap =
        accumulate(gte, lane, (int64_t)gte->offset[GTE_FAR_COLOUR][lane - 1] * ONE - near);
    int64_t step = to_ir(gte, lane, gap, (scale){how.shift, INT16_MIN});
    set_lane(gte, lane, step * gte->ir[0] + near, how);
}

static void fade_colour(rt_gte *gte, uint32_t colour, scale how)
{
    for (unsigned lane = 1; lane <= 3; lane++)
        fade(gte, lane, channel(colour, lane) << 16, how);
    push_colour(gte);
}

static void dpcs(rt_gte *gte, uint32_t instruction)
{
    fade_colour(gte, gte->rgbc, scale_of(instruction));
}

static void dpct(rt_gte *gte, uint32_t instruction)
{
    for (unsigned i = 0; i < 3; i++)
        fade_colour(gte, gte->rgb[0], scale_of(instruction));
}

static void intpl(rt_gte *gte, uint32_t instruction)
{
    for (unsigned lane = 1; lane <= 3; lane++)
        fade(gte, lane, gte->ir[lane] * ONE, scale_of(instruction));
    push_colour(gte);
}

/* The colour of the material, under the light in IR. */
RT_INLINE int32_t lit(const rt_gte *gte, unsigned lane)
{
    return channel(gte->rgbc, lane) * gte->ir[lane] * 16;
}

static void dcpl(rt_gte *gte, uint32_t instruction)
{
    for (unsigned lane = 1; lane <= 3; lane++)
        fade(gte, lane, lit(gte, lane), scale_of(instruction));
    push_colour(gte);
}

/* From the strength of each of the three lights, in IR, to the colour of them all. */
RT_INLINE void mix_lights(rt_gte *gte, uint32_t instruction)
{
    transform(gte, gte->matrix[GTE_COLOUR], gte->offset[GTE_BACKGROUND], &gte->ir[1],
              scale_of(instruction));
}

static void light_alone(rt_gte *gte, uint32_t instruction)
{
    mix_lights(gte, instruction);
    push_colour(gte);
}

static void cc(rt_gte *gte, uint32_t instruction)
{
    mix_lights(gte, instruction);
    for (unsigned lane = 1; lane <= 3; lane++)
        set_lane(gte, lane, lit(gte, lane), scale_of(instruction));
    push_colour(gte);
}

static void cdp(rt_gte *gte, uint32_t instruction)
{
    mix_lights(gte, instruction);
    dcpl(gte, instruction);
}

static void gpf(rt_gte *gte, uint32_t instruction)
{
    for (unsigned lane = 1; lane <= 3; lane++)
        set_lane(gte, lane, gte->ir[lane] * gte->ir[0], scale_of(instruction));
    push_colour(gte);
}

static void gpl(rt_gte *gte, uint32_t instruction)
{
    scale how = scale_of(instruction);
    for (unsigned lane = 1; lane <= 3; lane++) {
        int64_t base = (int64_t)gte->mac[lane] * (1 << how.shift);
        set_lane(gte, lane, accumulate(gte, lane, base + gte->ir[lane] * gte->ir[0]), how);
    }
    push_colour(gte);
}

typedef struct command {
    const char *name;
    void (*run)(rt_gte *gte, uint32_t instruction);
    uint8_t cycles;
    uint8_t normals; /* it runs for each of so many vectors, after the light matrix */
} command;

static const command commands[OPCODES] = {
    [0x01] = {"rtps", rtps, 15, 0},
    [0x06] = {"nclip", nclip, 8, 0},
    [0x0c] = {"op", op, 6, 0},
    [0x10] = {"dpcs", dpcs, 8, 0},
    [0x11] = {"intpl", intpl, 8, 0},
    [0x12] = {"mvmva", mvmva, 8, 0},
    [0x13] = {"ncds", cdp, 19, 1},
    [0x14] = {"cdp", cdp, 13, 0},
    [0x16] = {"ncdt", cdp, 44, 3},
    [0x1b] = {"nccs", cc, 17, 1},
    [0x1c] = {"cc", cc, 11, 0},
    [0x1e] = {"ncs", light_alone, 14, 1},
    [0x20] = {"nct", light_alone, 30, 3},
    [0x28] = {"sqr", sqr, 5, 0},
    [0x29] = {"dcpl", dcpl, 8, 0},
    [0x2a] = {"dpct", dpct, 17, 0},
    [0x2d] = {"avsz3", avsz3, 5, 0},
    [0x2e] = {"avsz4", avsz4, 6, 0},
    [0x30] = {"rtpt", rtpt, 23, 0},
    [0x3d] = {"gpf", gpf, 5, 0},
    [0x3e] = {"gpl", gpl, 5, 0},
    [0x3f] = {"ncct", cc, 39, 3},
};

unsigned rt_gte_run(rt_gte *gte, uint32_t instruction)
{
    const command *chosen = &commands[instruction % OPCODES];
    gte->flag = 0;
    if (RT_UNLIKELY(!chosen->run))
        return 1;
    if (!chosen->normals)
        chosen->run(gte, instruction);
    for (unsigned i = 0; i < chosen->normals; i++) {
        transform(gte, gte->matrix[GTE_LIGHT], no_offset, gte->v[i], scale_of(instruction));
        chosen->run(gte, instruction);
    }
    return chosen->cycles;
}

const char *rt_gte_name(uint32_t instruction)
{
    const char *name = commands[instruction % OPCODES].name;
    return name ? name : "cop2";
}
