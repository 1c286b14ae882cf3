/* The screen that is shown, in mode 4. */
#include "port.h"

#include <string.h>

KIT_PORT(hmpr, 251);
KIT_PORT(vmpr, 252);

#define SCREEN ((void *)0x8000)

enum { PAGE_BITS = 0x1F, SCREEN_BYTES = 24576 };

unsigned char kit_border;

void kit_clear_screen(void)
{
    hmpr = (hmpr & ~PAGE_BITS) | (vmpr & (PAGE_BITS - 1));
    kit_end_bar();
    memset(SCREEN, 0, SCREEN_BYTES);
    kit_pause();
}
