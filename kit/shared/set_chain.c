/* What makes a chain right, on the machines that have one. */
#include "port.h"

#ifdef KIT_CHAIN_H

unsigned char kit_set_chain(const kit_link *links, unsigned char count)
{
    const kit_link *on_tick = 0;
    register const kit_link *link;
    unsigned char left, lowest = KIT_FIRST_LINE;
    if (count && links->line == KIT_TICK_LINE) {
        on_tick = links++;
        --count;
    }
    if (count > KIT_MOST_LINKS || (on_tick && !on_tick->handler))
        return 0;
    for (link = links, left = count; left; ++link, --left) {
        if (link->line < lowest || link->line > KIT_LAST_LINE || !link->handler)
            return 0;
        lowest = link->line + 1;
    }
    kit_install_chain(on_tick, links, count);
    return 1;
}

#endif
