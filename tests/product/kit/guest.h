/* What the kit's test programs share. */
#include "kit.h"

extern unsigned char kit_seen;

/* The tests find the variables by the status line, once it has counted a frame. */
extern char kit_status[20];
#define MARK_MEMORY() (kit_status[5] = '1')

volatile unsigned spun;
#ifdef KIT_PLAYSTATION
/* So that 16 bits of spins can fill several fields. A division is long, yet quick to emulate. */
#define SPIN(spins)                                                                                \
    for (spun = (spins); spun; --spun)                                                             \
    __asm__ volatile(".rept 32; divu $0, $sp, $sp; mflo $0; .endr" : : : "hi", "lo")
#else
#define SPIN(spins) for (spun = (spins); spun; --spun)
#endif
