/* What the kit's test programs share. */
#include "kit.h"

extern unsigned char kit_seen;

/* The tests find the variables by the status line, once it has counted a frame. */
extern char kit_status[20];
#define MARK_MEMORY() (kit_status[5] = '1')

volatile unsigned spun;
#define SPIN(spins) for (spun = (spins); spun; --spun)
