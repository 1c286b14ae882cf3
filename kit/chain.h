/* A chain of handlers, each on its own line of every field. The C64 and the SAM have it. Include
 * kit.h, not this. docs/kit-chain.md is the manual.
 *
 *     static const kit_link split[] = {KIT_LINK(KIT_TICK_LINE, sky), KIT_LINK(KIT_ROW(96), sea)};
 *     kit_start();
 *     kit_set_chain(split, 2);
 *
 * Each handler runs once a field, in order: late if it must, but never left out. */
#ifndef KIT_CHAIN_H
#define KIT_CHAIN_H

typedef struct kit_link {
    unsigned char line;
    void (*handler)(void);
    unsigned char is_fast;
} kit_link;

/* A handler is a plain function. A fast one promises to leave the compiler's own memory alone,
 * which on the C64 is the zero page and the C stack, and is called without saving that. */
#define KIT_LINK(line, handler)                                                                    \
    {                                                                                              \
        line, handler, 0                                                                           \
    }
#define KIT_FAST_LINK(line, handler)                                                               \
    {                                                                                              \
        line, handler, 1                                                                           \
    }

/* Besides one on the tick. */
enum { KIT_MOST_LINKS = 14 };

/* Copies the links, and they take over at the next tick. Their lines rise, but the first may be
 * KIT_TICK_LINE. Returns 0, and changes nothing, if they do not or there are too many. */
unsigned char kit_set_chain(const kit_link *links, unsigned char count);

#endif
