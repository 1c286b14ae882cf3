/* What the explanation of a crash asks of the descriptor. */
#ifndef RT_MACHINES_SAM_CRASH_H
#define RT_MACHINES_SAM_CRASH_H

#include "machines/machine.h"

uint32_t sam_vector_of(const rt_machine *machine, unsigned source);

#endif
