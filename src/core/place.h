/* Banked addresses, in the two forms that the product uses. */
#ifndef RT_CORE_PLACE_H
#define RT_CORE_PLACE_H

#include <stdint.h>
#include <stdio.h>

/* As people and symbol files write it. */
typedef struct rt_place {
    uint32_t bank, address;
} rt_place;

typedef struct rt_place_text {
    char text[20];
} rt_place_text;

/* An address of 32 bits stands alone, for such a machine has no banks. */
static inline rt_place_text rt_text_of_place(rt_place place)
{
    rt_place_text written;
    if (place.address > UINT16_MAX && !place.bank)
        snprintf(written.text, sizeof written.text, "%08X", place.address);
    else
        snprintf(written.text, sizeof written.text, "%02X:%04X", place.bank, place.address);
    return written;
}

/* No bank was given. To a machine that can map any bank anywhere, it is the one that is at the
 * address now; no other machine is given it. */
#define RT_ANY_BANK UINT32_MAX

/* One byte of a machine, whatever is mapped where: an index into all its memories laid end to
 * end. The machine converts between the two forms. */
typedef uint32_t rt_location;

#define RT_NOWHERE UINT32_MAX

#endif
