/* Makes a chain's table, for chain.s. There are two, so one is written while the other runs. */
#include "port.h"

typedef struct kit_entry {
    unsigned char line;
    void (*handler)(void);
} kit_entry;

typedef struct kit_table {
    void (*on_tick)(void);
    kit_entry links[KIT_MOST_LINKS + 1];
} kit_table;

KIT_PORT(kit_line_port, 249);

kit_table kit_tables[2];
/* Offsets in kit_tables. They are bytes, so that no interrupt can split a store. */
volatile unsigned char kit_newest_table, kit_running_table;
const kit_entry *kit_next_link;
extern unsigned char kit_first_row;

void kit_chain_interrupt(void);

static void kit_do_nothing(void)
{
}

/* The handler only ever copies kit_newest_table to kit_running_table. So once they are the same,
 * the other table is free. */
static kit_table *kit_free_table(void)
{
    unsigned char running;
    do {
        running = kit_running_table;
        kit_newest_table = running;
    } while (running != kit_running_table);
    return running ? kit_tables : kit_tables + 1;
}

void kit_install_chain(const kit_link *on_tick, const kit_link *links, unsigned char count)
{
    /* With no line at all, a missed tick would go unseen, and the two borders look alike. */
    static const kit_link last_row = KIT_LINK(KIT_LAST_LINE, kit_do_nothing);
    kit_table *table = kit_free_table();
    kit_entry *entry = table->links;
    table->on_tick = on_tick ? on_tick->handler : kit_do_nothing;
    if (!count) {
        links = &last_row;
        count = 1;
    }
    for (; count; --count, ++links, ++entry) {
        entry->line = links->line;
        entry->handler = links->handler;
    }
    entry->line = KIT_TICK_LINE;
    kit_newest_table = table == kit_tables ? 0 : sizeof(kit_table);
    if (!kit_next_link) {
        kit_next_link = entry;
        kit_running_table = kit_newest_table;
        kit_first_row = KIT_TICK_LINE;
        kit_has_line_interrupt = 1;
        kit_line_port = KIT_TICK_LINE;
        __asm__("di");
        kit_interrupt_vector = kit_chain_interrupt;
        __asm__("ei");
    }
}
