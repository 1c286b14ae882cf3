/* Banked addresses, in the two forms that the product uses. */
#ifndef RT_CORE_PLACE_H
#define RT_CORE_PLACE_H

#include <stdint.h>

/* As people and symbol files write it. */
typedef struct rt_place {
    uint32_t bank, address;
} rt_place;

/* No bank was given. To a machine that can map any bank anywhere, it is the one that is at the
 * address now; no other machine is given it. */
#define RT_ANY_BANK UINT32_MAX

/* One byte of a machine, whatever is mapped where: an index into all its memories laid end to
 * end. The machine converts between the two forms. */
typedef uint32_t rt_location;

#define RT_NOWHERE UINT32_MAX

#endif
