/* What the machine keeps for its kernel, ours or the user's, outside RAM. */
#ifndef RT_MACHINES_PLAYSTATION_KERNEL_STATE_H
#define RT_MACHINES_PLAYSTATION_KERNEL_STATE_H

#include "core/faults.h"
#include "core/map.h"

enum { PS_LONGEST_MESSAGE = 255 };

/* The line that the program is printing. */
typedef struct ps_console {
    rt_cycle began, last; /* its first letter, and its latest */
    rt_beam beam;
    uint32_t length;
    bool is_escaping; /* within a code for a terminal, such as a colour, which is left out */
    char line[PS_LONGEST_MESSAGE + 1];
} ps_console;

typedef struct ps_placed_routine {
    const struct ps_routine *routine;
    const char *title; /* in the profile */
    uint32_t address;
} ps_placed_routine;

/* It does not change once the program has started. */
typedef struct ps_kernel_map {
    RT_ARRAY(ps_placed_routine) routines;
    rt_map at;          /* from a location to one of those */
    uint32_t tables[3]; /* where those of the A, B and C calls are in RAM */
    uint32_t awaited;   /* where a BIOS that is booting is to stop */
} ps_kernel_map;

#endif
