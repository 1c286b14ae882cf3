/* The pads, as the kernel reads them. */
#include "hardware.h"

enum { PORTS = 2, ANSWER_BYTES = 0x22 };
enum { STATUS, KIND, LOW_BUTTONS, HIGH_BUTTONS };
enum { DIGITAL_PAD = 0x41, ANALOGUE_STICK = 0x53, ANALOGUE_PAD = 0x73 };

static volatile unsigned char kit_answers[PORTS][ANSWER_BYTES];

void kit_start_pads(void)
{
    kit_init_pad(kit_answers[0], ANSWER_BYTES, kit_answers[1], ANSWER_BYTES);
    kit_start_reading_pads();
    kit_change_clear_pad(0);
}

unsigned kit_pad(unsigned port)
{
    const volatile unsigned char *answer = kit_answers[port % PORTS];
    unsigned kind = answer[KIND];
    if (answer[STATUS] || (kind != DIGITAL_PAD && kind != ANALOGUE_STICK && kind != ANALOGUE_PAD))
        return 0;
    return (unsigned short)~(answer[HIGH_BUTTONS] << 8 | answer[LOW_BUTTONS]);
}
