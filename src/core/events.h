/* What a machine tells the analysis, and how the analysis says what it wants to be told.
 *
 * Calls, returns, interrupts and halts are always reported. Everything else is reported only at
 * instructions that carry a mark. The observer sets marks when it is shown an instruction for the
 * first time, just before that instruction runs. */
#ifndef RT_CORE_EVENTS_H
#define RT_CORE_EVENTS_H

#include "core/clock.h"
#include "core/compiler.h"
#include "core/faults.h"
#include "core/messages.h"
#include "core/place.h"

/* Things outside the program's own flow that it can read, or be woken by. */
enum {
    RT_INPUT_LINE = 1,    /* the raster line */
    RT_INPUT_STATUS = 2,  /* a flag that follows the beam */
    RT_INPUT_PLAYER = 4,  /* pads and keys */
    RT_INPUT_DEVICE = 8,  /* timers, DMA, sound, link */
    RT_INPUT_HANDLER = 16 /* an interrupt, or memory that a handler writes */
};

enum {
    RT_MAX_SOURCES = 8, /* of interrupts */
    RT_MAX_THIEVES = 2, /* things that steal cycles */
    RT_MAX_COUNTS = 6,  /* things that a machine counts */
};

/* What a device that works beside the processor is given to do, by kind. */
enum { RT_MAX_WORK_KINDS = 10 };

typedef struct rt_work {
    uint32_t count, pixels, cycles;
} rt_work;

typedef struct rt_worksheet {
    rt_work of[RT_MAX_WORK_KINDS];
} rt_worksheet;

/* Each sum stops at its greatest value. */
static inline void rt_add_work(rt_work *to, rt_work more)
{
    to->count += RT_MIN(more.count, UINT32_MAX - to->count);
    to->pixels += RT_MIN(more.pixels, UINT32_MAX - to->pixels);
    to->cycles += RT_MIN(more.cycles, UINT32_MAX - to->cycles);
}

/* `stack` is where the return address lies for a call, return or interrupt, and the stack pointer
 * for the rest. Events at a marked instruction have its opcode as their `value`. */
typedef enum rt_event_kind {
    RT_EVENT_CALL,    /* to `location`; `value` is the return address */
    RT_EVENT_RETURN,  /* to `location`, whose address is `value` */
    RT_EVENT_JUMP,    /* computed, to `location`, whose address is `value` */
    RT_EVENT_ENTER,   /* control reaches `location`, in another function, without a call */
    RT_EVENT_REQUEST, /* comes just before an INTERRUPT, whose latency is `value`; `location` is the
                           line of its request, or RT_NONE if the beam does not decide that */
    RT_EVENT_INTERRUPT, /* from source `detail` to `location`; `value` is the return address */
    RT_EVENT_STAY,      /* the branch at `location` goes round its wait again */
    RT_EVENT_LEAVE,  /* the branch at `location` leaves its wait; `detail` is whether it is taken */
    RT_EVENT_HALT,   /* at `location`; `value` holds the RT_INPUT_ that can end it, and `detail`
                        is true if what it waits for has just come */
    RT_EVENT_WAKE,   /* by source `value`; `detail` holds the RT_INPUT_ that ended the halt */
    RT_EVENT_STOLEN, /* the processor loses the next `value` cycles to thief `detail` */
    RT_EVENT_DISPLAY, /* `detail` is whether it is now on */
    RT_EVENT_MISS,    /* by a fault, the open wait or the next will last a field too long */
    RT_EVENT_SUSPECT, /* a fault may be reported later for this moment */
    RT_EVENT_FAULT,   /* number `value`, now or, if `detail`, at the last SUSPECT */
    RT_EVENT_FIELD,   /* a field ends; `value` is the period that the program has set for the next,
                         or 0 */
    RT_EVENT_COUNT,   /* `value` more of count `detail`, and `stack` more of the next, go to the
                         running call path */
    RT_EVENT_WORK, /* the device has been given `location` things of kind `detail` to do, which come
                      to `stack` pixels and `value` cycles */
} rt_event_kind;

typedef struct rt_event {
    rt_cycle cycle;
    rt_location location;
    uint32_t stack;
    uint32_t value;
    uint8_t kind;
    uint8_t detail;
} rt_event;

/* Whether a stack that now reaches down to `stack` has given up the return address at `slot`. A
 * pointer that is far above it has moved to another stack. */
static inline bool rt_stack_has_left(uint32_t stack, uint32_t slot)
{
    enum { STACK_REACH = 512 };
    return stack - slot < STACK_REACH;
}

/* An instruction whose mark is exactly RT_MARK_SEEN runs at full speed. */
enum {
    RT_MARK_SEEN = 1,
    RT_MARK_ENTER = 2, /* report ENTER on arrival */
    RT_MARK_JUMP = 4,  /* report ENTER at the target, if the jump is taken */
    RT_MARK_STAY = 8,  /* report STAY if it is not taken */
    RT_MARK_STAY_TAKEN = 16,
    RT_MARK_LEAVE = 32, /* report LEAVE if it is not taken */
    RT_MARK_LEAVE_TAKEN = 64,
    RT_MARK_GUARD = RT_MARK_LEAVE | RT_MARK_LEAVE_TAKEN, /* a branch that may skip a wait */
    /* A halt that is part of a wait loop. Halts are always taken, so the bit is free. */
    RT_MARK_LOOP_HALT = RT_MARK_LEAVE,
    /* Only has the machine stop and pass the mark. A follower may clear it there, so a machine that
     * wants it for itself sets it after each pass. */
    RT_MARK_MACHINE = 128,
};

static inline uint8_t rt_mark_stay(bool taken)
{
    return taken ? RT_MARK_STAY_TAKEN : RT_MARK_STAY;
}

static inline uint8_t rt_mark_leave(bool taken)
{
    return taken ? RT_MARK_LEAVE_TAKEN : RT_MARK_LEAVE;
}

/* Where control can go from an instruction. */
typedef enum rt_flow {
    RT_FLOW_NEXT,
    RT_FLOW_JUMP,
    RT_FLOW_COMPUTED_JUMP,
    RT_FLOW_CALL,
    RT_FLOW_RETURN,
    RT_FLOW_HALT,
    RT_FLOW_STOP, /* nowhere that can be foreseen */
} rt_flow;

typedef struct rt_instruction {
    rt_flow flow;
    bool conditional;
    rt_location location, next;
    rt_location target; /* of a jump or call, else RT_NOWHERE */
} rt_instruction;

/* The instruction that is about to run. */
typedef struct rt_arrival {
    rt_cycle cycle;
    rt_location location;
    /* Wide, lest it be loaded with `location` just after each was stored alone: that stalls a host.
     */
    uint64_t stack;
    uint8_t opcode;
    bool taken; /* true unless it is a branch whose condition fails */
} rt_arrival;

/* A second listener, which adds no events. All zero is none. */
typedef struct rt_follower {
    void *context;
    /* At every mark that is passed. True if it must see every run of this instruction. */
    bool (*on_mark)(void *context, const rt_arrival *arrival);
    void (*before_flush)(void *context);
} rt_follower;

enum { RT_EVENT_BATCH = 512 };

typedef struct rt_observer {
    rt_heap *heap;
    uint8_t *marks;    /* one for each location */
    uint8_t *opcodes;  /* what was there when it was marked */
    rt_map replaced;   /* opcode and location to the mark, for code that has been overwritten */
    uint32_t revision; /* changes whenever a mark may have, for a machine that keeps them in mind */
    rt_faults *faults; /* NULL when none are wanted */
    rt_messages *messages; /* the same */
    /* When the main program, and not a handler, last read a pad or the keyboard. The machine sets
     * it; it stays 0 on one that does not. */
    rt_cycle polled;
    void *context;
    /* Each may be NULL. */
    void (*on_events)(void *context, const rt_event *events, size_t count);
    void (*on_first_sight)(void *context, const rt_instruction *instruction);
    rt_follower follower;
    size_t count;
    rt_event events[RT_EVENT_BATCH];
} rt_observer;

static inline void rt_flush_events(rt_observer *observer)
{
    if (observer->follower.before_flush)
        observer->follower.before_flush(observer->follower.context);
    if (observer->on_events)
        observer->on_events(observer->context, observer->events, observer->count);
    observer->count = 0;
}

RT_INLINE void rt_emit(rt_observer *observer, rt_event event)
{
    observer->events[observer->count++] = event;
    if (RT_UNLIKELY(observer->count == RT_EVENT_BATCH))
        rt_flush_events(observer);
}

#endif
