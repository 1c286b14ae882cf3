/* The least loop that there is; or, with WITHOUT_KIT, the same program with no kit in it. */
#include "kit.h"

#ifdef WITHOUT_KIT
#define kit_start() ((void)0)
#define kit_wait() ((void)0)
/* The start-up code asks for these. */
volatile unsigned char kit_ticks;
void kit_interrupt(void)
{
}
#endif

void main(void)
{
    kit_start();
#ifdef WITHOUT_KERNAL
    KIT_REGISTER(1) = 0x35;
#endif
    for (;;)
        kit_wait();
}
