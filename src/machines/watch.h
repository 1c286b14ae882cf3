/* The watch on interrupt handlers, and the rules about them that hold on every machine:
 * handler-clobbers-register, bank-not-restored, register-race and halt-race.
 *
 * It is plain data, kept in the machine's state. */
#ifndef RT_MACHINES_WATCH_H
#define RT_MACHINES_WATCH_H

#include "machines/machine.h"

enum { RT_MAX_NESTING = 8 };

/* What a handler must put back. */
typedef struct rt_context {
    rt_registers registers;
    uint32_t banks[RT_MAX_WINDOWS];
} rt_context;

/* A moment in the life of one level. */
typedef struct rt_stamp {
    rt_cycle cycle;
    rt_cycle away; /* the level's, at that cycle */
} rt_stamp;

/* The main program, or a handler that has not returned. */
typedef struct rt_level {
    bool waiting;
    rt_cycle away;        /* cycles it has spent interrupted */
    unsigned last_source; /* that interrupted it */
    rt_stamp resumed;     /* when that returned, unless it had found the level halted */
    struct {
        uint32_t address;
        uint8_t value;
        rt_stamp when;
    } read; /* its last read of a hardware register */

    /* Of a handler only. */
    unsigned source;
    uint32_t stack;
    rt_location vector;
    rt_cycle entered;
    bool found_halted;
    rt_context interrupted;
} rt_level;

struct rt_watch {
    unsigned depth;
    uint32_t return_stack; /* a return from here or above may end a handler */
    rt_level levels[RT_MAX_NESTING];
    rt_cycle longest[RT_MAX_SOURCES]; /* that each source's handler has taken */
    struct {
        bool raced;
        rt_location location;
        rt_beam moment;
    } halt; /* the latest */
};

static inline rt_level *rt_watch_level(rt_watch *watch)
{
    return &watch->levels[watch->depth];
}

static inline rt_stamp rt_watch_stamp(rt_watch *watch, rt_cycle now)
{
    return (rt_stamp){now, rt_watch_level(watch)->away};
}

/* Cycles that the running level has had to itself since a stamp of its own. */
static inline rt_cycle rt_own_cycles_since(rt_watch *watch, rt_stamp stamp, rt_cycle now)
{
    return now - stamp.cycle - (rt_watch_level(watch)->away - stamp.away);
}

static inline bool rt_interrupted_since(rt_watch *watch, rt_stamp stamp)
{
    return rt_watch_level(watch)->away != stamp.away;
}

void rt_watch_start(rt_watch *watch);
/* Reports an interrupt that has just been taken, and starts to watch its handler. `line` is that of
 * its request, or RT_NONE if the beam does not decide that. */
void rt_watch_interrupt(rt_machine *machine, const rt_event *interrupt, uint32_t line,
                        rt_cycle latency, const rt_context *context, bool halted);
/* Call after a return whose address lay at or above `return_stack`. */
void rt_watch_return(rt_machine *machine, uint32_t stack, const rt_context *context, rt_cycle now);

/* For hardware registers that only the program changes. `window` is the most cycles that a
 * read-modify-write takes. */
void rt_watch_register_read(rt_watch *watch, uint32_t address, uint8_t value, rt_cycle now);
void rt_watch_register_write(rt_machine *machine, rt_location location, uint32_t address,
                             uint8_t old, uint8_t value, rt_cycle window);

/* A halt races if `source` interrupted its loop at most `window` cycles before it, and so it sleeps
 * through what the loop waits for. The cure depends on how the processor halts. */
typedef struct rt_halt_rule {
    unsigned source;
    rt_cycle window;
    const char *cure;
} rt_halt_rule;

/* Reports a halt that has just begun, and that `inputs` can end. With no rule, it cannot race. */
void rt_watch_halt(rt_machine *machine, const rt_halt_rule *rule, rt_location halt, uint32_t stack,
                   uint8_t inputs);
/* Reports its end. `by_awaited` is whether the rule's own source has come again. */
void rt_watch_wake(rt_machine *machine, const rt_halt_rule *rule, bool by_awaited, unsigned source,
                   uint8_t inputs);

#endif
