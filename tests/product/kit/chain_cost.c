/* A full chain of handlers that do nothing. */
#include "guest.h"

#ifndef IS_FAST
#define IS_FAST 1
#endif

static void nothing(void)
{
}

void main(void)
{
    static kit_link links[KIT_MOST_LINKS + 1];
    unsigned char index;
    for (index = 0; index <= KIT_MOST_LINKS; ++index) {
        links[index].line = index ? KIT_ROW(index * 12U - 2) : KIT_TICK_LINE;
        links[index].handler = nothing;
        links[index].is_fast = IS_FAST;
    }
    kit_start();
#ifdef NO_KERNAL
    kit_unmap_kernal();
#endif
    kit_set_chain(links, KIT_MOST_LINKS + 1);
    for (;;)
        kit_wait();
}
