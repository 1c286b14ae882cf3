/* Zones whose names have characters that some compilers translate. */
#include "guest.h"

void main(void)
{
    kit_start();
    for (;;) {
        kit_wait();
        KIT_ZONE("Enemy AI_2 {x|y}");
        SPIN(20);
        KIT_ZONE_END();
        SPIN(20);
        KIT_ZONE("twice as long");
        SPIN(40);
    }
}
