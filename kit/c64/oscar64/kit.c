/* The kit for Oscar64, which links no other assembler's objects. kit.h brings this file in, and
 * this brings in the rest. It stands in for tick.s, which says why each step is there, and
 * end_zone.s. */
#include "c64/hardware.h"

/* clang-format off */
#include "shared/wait.c"
#include "shared/region.c"
#include "shared/seconds.c"
#include "shared/step.c"
#include "shared/measure.c"
#include "shared/status.c"
#include "c64/beam.c"
#include "c64/screen.c"
#include "c64/status_line.c"
/* clang-format on */

/* clang-format off */
__asm kit_kernal_interrupt
{
        lda #1
        and $D019
        beq other
        sta $D019
        inc kit_ticks
        jmp $EA81
other:  jmp $EA31
}

__asm kit_interrupt
{
        pha
        lda #1
        sta $D019
        inc kit_ticks
        pla
        rti
}

/* Inlined, or the marker would end a zone of its own. */
__forceinline void kit_end_zone(void)
{
    static const char marker[] = "\x60\0\0\0\0\0\0\0RtZone:";
    KIT_CALL(marker);
}

#define KIT_DISABLE_INTERRUPTS __asm volatile { sei }
#define KIT_ENABLE_INTERRUPTS __asm volatile { cli }
#define KIT_ANSWER_CIA __asm volatile { lda $DC0D }
/* clang-format on */

unsigned char kit_last_line;

void kit_start(void)
{
    unsigned looks;
    KIT_DISABLE_INTERRUPTS;
    for (looks = 1536; looks; --looks) {
        CIA1_INTERRUPTS = ALL_CIA_SOURCES;
        if (VIC_CONTROL & RASTER_BIT_8) {
            unsigned char line = VIC_RASTER;
            if (line > kit_last_line)
                kit_last_line = line;
        }
    }
    KIT_ANSWER_CIA;
    VIC_CONTROL &= ~RASTER_BIT_8;
    VIC_RASTER = KIT_TICK_LINE;
    VIC_REQUESTS = RASTER_INTERRUPT;
    VIC_ENABLED = RASTER_INTERRUPT;
    KERNAL_IRQ_VECTOR = (unsigned)kit_kernal_interrupt;
    IRQ_VECTOR = (unsigned)kit_interrupt;
    KIT_ENABLE_INTERRUPTS;
}
