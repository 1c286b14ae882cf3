/* The names that psx-spx gives the hardware's registers. */
#include "machines/playstation/playstation.h"

typedef struct named_register {
    uint16_t offset; /* from the first */
    uint16_t bytes;
    const char *name;
} named_register;

static const named_register names[] = {
    {0x040, 4, "SIO0_DATA"},
    {0x044, 4, "SIO0_STAT"},
    {0x048, 2, "SIO0_MODE"},
    {0x04A, 2, "SIO0_CTRL"},
    {0x04E, 2, "SIO0_BAUD"},
    {0x050, 4, "SIO1_DATA"},
    {0x054, 4, "SIO1_STAT"},
    {0x05A, 2, "SIO1_CTRL"},
    {0x070, 4, "I_STAT"},
    {0x074, 4, "I_MASK"},
    {0x080, 4, "D0_MADR"},
    {0x084, 4, "D0_BCR"},
    {0x088, 4, "D0_CHCR"},
    {0x090, 4, "D1_MADR"},
    {0x094, 4, "D1_BCR"},
    {0x098, 4, "D1_CHCR"},
    {0x0A0, 4, "D2_MADR"},
    {0x0A4, 4, "D2_BCR"},
    {0x0A8, 4, "D2_CHCR"},
    {0x0B0, 4, "D3_MADR"},
    {0x0B4, 4, "D3_BCR"},
    {0x0B8, 4, "D3_CHCR"},
    {0x0C0, 4, "D4_MADR"},
    {0x0C4, 4, "D4_BCR"},
    {0x0C8, 4, "D4_CHCR"},
    {0x0E0, 4, "D6_MADR"},
    {0x0E4, 4, "D6_BCR"},
    {0x0E8, 4, "D6_CHCR"},
    {0x0F0, 4, "DPCR"},
    {0x0F4, 4, "DICR"},
    {0x100, 4, "counter 0"},
    {0x104, 4, "counter 0's mode"},
    {0x108, 4, "counter 0's target"},
    {0x110, 4, "counter 1"},
    {0x114, 4, "counter 1's mode"},
    {0x118, 4, "counter 1's target"},
    {0x120, 4, "counter 2"},
    {0x124, 4, "counter 2's mode"},
    {0x128, 4, "counter 2's target"},
    {0x800, 1, "the CD's HSTS"},
    {0x801, 1, "the CD's RESULT"},
    {0x802, 1, "the CD's RDDATA"},
    {0x803, 1, "the CD's HINTSTS"},
    {0x810, 4, "GPUREAD"},
    {0x814, 4, "GPUSTAT"},
    {0x820, 4, "MDEC0"},
    {0x824, 4, "MDEC1"},
    {0xC00, 0x180, "an SPU voice"},
    {0xD9C, 4, "ENDX"},
    {0xDAA, 2, "SPUCNT"},
    {0xDAE, 2, "SPUSTAT"},
};

const char *ps_register_name(uint32_t address)
{
    if ((address & PS_PHYSICAL) - PS_IO >= PS_IO_BYTES)
        return NULL;
    for (size_t i = 0; i < RT_COUNT(names); i++)
        if ((address & PS_PHYSICAL) - PS_IO - names[i].offset < names[i].bytes)
            return names[i].name;
    return NULL;
}
