/* Leaves in `checks` the lines that polled copies of 65,536 bytes in all have taken. */
#include "video.h"

void main(void)
{
    begin();
#ifdef CROWDED
    crowd_the_lines();
#endif
    kit_wait();
    unsigned char first = kit_ticks;
    for (unsigned char copy = 0; copy < 16; ++copy)
        kit_copy(KIT_POLLED, KIT_VRAM, (const void *)0x1000, 4096);
    checks = (unsigned char)(kit_ticks - first) * 154U + kit_lines_used() % 154;
    finish();
}
