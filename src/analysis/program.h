/* What has been learnt of a program: its functions and its waits.
 *
 * It is learnt as each instruction is first seen, and kept if the run starts over. */
#ifndef RT_ANALYSIS_PROGRAM_H
#define RT_ANALYSIS_PROGRAM_H

#include "analysis/probe.h"
#include "symbols/symbols.h"

/* Of the first function, unless a symbol names it. */
#define RT_START_NAME "(start)"

typedef struct rt_function {
    rt_location entry;
    const char *name;   /* NULL if it has no symbol */
    bool is_firmware;   /* and named by the machine */
    int source;         /* of the interrupt that it is the root of, else -1 */
    bool only_jumps;    /* it has no name, and starts with a jump to what has */
    bool is_zone;       /* then its entry is that of the function that holds it */
    rt_location marker; /* of a zone */
    uint32_t twin;      /* the first copy of it, which may be itself */
} rt_function;

typedef enum rt_site_kind {
    RT_SITE_LOOP,     /* with or without halts in it */
    RT_SITE_HALT,     /* a halt by itself */
    RT_SITE_DECLARED, /* by --wait, where no wait was found */
    RT_SITE_GUARD,    /* not a wait, but a branch that decides whether to enter one */
} rt_site_kind;

/* A place where the program waits. */
typedef struct rt_site {
    rt_site_kind kind;
    rt_location location;
    rt_loop loop;
    bool may_end_frames; /* else it is a device wait, whatever it does */
    /* Of a guard. */
    bool waits_if_taken;
    rt_cycle known_from; /* a replay, or a later pass, must not heed it any sooner */
    bool has_stood_in;   /* for its wait */
    bool is_refuted;     /* it has proved to be no test of whether the loop is behind */
} rt_site;

/* A gate to probe again, in case a handler has since written what it reads. */
typedef struct rt_retry {
    rt_location location;
    uint32_t field, delay;
    bool is_costly;          /* so it is probed only once a handler has written... */
    uint32_t polled_address; /* ...this */
} rt_retry;

typedef struct rt_program {
    rt_heap *heap;
    rt_machine *machine;
    rt_symbols *symbols;
    RT_ARRAY(rt_function) functions;
    RT_ARRAY(uint64_t) copies; /* pairs of a further entry, in another page, and its function */
    rt_map function_at;        /* entries, and other locations that are known to lie in one */
    rt_map unowned;            /* pageless local labels with no function before them */
    rt_map markers;            /* each location that has been called, to the zone that it marks */
    uint32_t marker_function;  /* 0 until a marker is called */
    RT_ARRAY(rt_site) sites;
    rt_map edges; /* the key of a wait's instruction to its site, doubled; plus 1 for an exit on a
                     count */
    RT_ARRAY(rt_retry) retries;
    rt_map retry_at;
    rt_location last_fork; /* the newest branch that closes no loop, or RT_NOWHERE */
    rt_map takeovers;      /* the cycles of the interrupts whose handlers became the main program */
    rt_location declared;  /* --wait, or RT_NOWHERE; if pageless, only until code runs there */
    uint32_t declared_site;
    bool learnt_late; /* what has been measured would come out otherwise with what is now known */
    /* The same holds only from this cycle on: the first of the takeovers that are new. Or RT_NEVER.
     */
    rt_cycle late_takeover;
} rt_program;

static inline rt_program rt_new_program(rt_heap *heap, rt_machine *machine, rt_symbols *symbols)
{
    return (rt_program){.heap = heap,
                        .machine = machine,
                        .symbols = symbols,
                        .last_fork = RT_NOWHERE,
                        .declared = RT_NOWHERE,
                        .declared_site = RT_NONE};
}

/* The function that starts at a location, or that has a label there. Made if there is none. */
uint32_t rt_function_for(rt_program *program, rt_location location);
/* The same, but RT_NONE unless there is reason to think that it is one. */
uint32_t rt_known_function(rt_program *program, rt_location location);
uint32_t rt_interrupt_function(rt_program *program, rt_location vector, unsigned source);

/* twins.c. The function of that name whose code is also at a location, or RT_NONE. */
uint32_t rt_copied_function(const rt_program *program, rt_location location, const char *name);
/* The entry of a function's nth copy, where the first is its own; or RT_NOWHERE. */
rt_location rt_nth_entry(const rt_program *program, uint32_t function, size_t nth);
/* For the function that has just been added. */
void rt_find_twin(rt_program *program, uint32_t index);

uint32_t rt_halt_site(rt_program *program, rt_location location);
/* Makes the place given by --wait a wait. */
void rt_declare_wait(rt_program *program);

/* Marks an instruction that is about to run for the first time, in `function`. */
void rt_learn_instruction(rt_program *program, const rt_instruction *instruction, uint32_t function,
                          uint32_t field);
/* Whether any handler has written this address so far. */
bool rt_handler_writes(const rt_program *program, uint32_t address);
/* Call as each field starts. */
void rt_renew_probes(rt_program *program, uint32_t field);

#endif
