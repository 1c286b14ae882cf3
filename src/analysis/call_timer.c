/* Timing calls. */
#include "analysis/call_timer.h"

#include "core/percentile.h"

#include <string.h>

enum { LONGEST_QUEUE = 1 << 18 }; /* behind a wait that goes on; past this, the timer gives up */

typedef struct open_call {
    rt_cycle entered;
    uint64_t cost;
    uint32_t field;
} open_call;

/* Some cycles of a call. */
typedef struct piece {
    open_call call;
    uint32_t depth;
    uint64_t wait; /* they are idle if this one is; or RT_NO_WAIT */
} piece;

typedef struct cost_count {
    uint32_t cost;
    uint64_t calls;
} cost_count;

struct rt_call_timer {
    rt_heap *heap;
    RT_ARRAY(piece) queue;
    bool has_given_up;
    open_call open[RT_MAX_DEPTH + 2]; /* by depth; those with no cost are not in use */
    RT_ARRAY(cost_count) costs;
    rt_map cost_index;
    uint64_t calls;
    uint32_t worst, worst_field;
};

static rt_call_timer *timer_of(const rt_call_timers *timers, uint32_t function)
{
    return function < timers->by_function.count ? timers->by_function.items[function] : NULL;
}

void rt_add_call_timer(rt_call_timers *timers, uint32_t function)
{
    rt_heap *heap = timers->measured->heap;
    rt_call_timer *timer = RT_NEW(heap, rt_call_timer, 1);
    timer->heap = heap;
    while (timers->by_function.count <= function)
        *RT_PUSH(heap, timers->by_function) = NULL;
    timers->by_function.items[function] = *RT_PUSH(heap, timers->all) = timer;
}

static void close_call(rt_call_timer *timer, open_call *call)
{
    if (!call->cost)
        return;
    uint32_t cost = (uint32_t)RT_MIN(call->cost, UINT32_MAX);
    uint32_t index = rt_map_get(&timer->cost_index, cost);
    if (index == RT_NONE) {
        index = (uint32_t)timer->costs.count;
        *RT_PUSH(timer->heap, timer->costs) = (cost_count){cost, 0};
        rt_map_put(timer->heap, &timer->cost_index, cost, index);
    }
    timer->costs.items[index].calls++;
    timer->calls++;
    if (cost > timer->worst) {
        timer->worst = cost;
        timer->worst_field = call->field;
    }
    call->cost = 0;
}

static bool is_judged(const rt_frames *frames, const piece *part)
{
    return part->wait == RT_NO_WAIT || part->wait < frames->roles.count;
}

static void book(rt_call_timer *timer, const rt_frames *frames, const piece *part)
{
    if (part->wait < frames->roles.count && frames->roles.items[part->wait] >= RT_ROLE_IDLE)
        return;
    open_call *call = &timer->open[part->depth];
    if (call->entered != part->call.entered)
        close_call(timer, call);
    if (call->cost)
        call->cost += part->call.cost;
    else
        *call = part->call;
}

static bool goes_on(const piece *last, const piece *part)
{
    return last->call.entered == part->call.entered && last->depth == part->depth &&
           last->wait == part->wait;
}

static void add_piece(rt_call_timer *timer, const rt_frames *frames, const piece *part)
{
    size_t count = timer->queue.count;
    if (!count && is_judged(frames, part))
        book(timer, frames, part);
    else if (count && goes_on(&timer->queue.items[count - 1], part))
        timer->queue.items[count - 1].call.cost += part->call.cost;
    else if (count < LONGEST_QUEUE)
        *RT_PUSH(timer->heap, timer->queue) = *part;
    else
        timer->has_given_up = true;
}

static bool is_root(const rt_tracker *tracker, const rt_entry *entry)
{
    return entry == tracker->stack || entry->kind == RT_INTERRUPTED;
}

static inline const rt_entry *timed_below(rt_call_timers *timers, const rt_entry *entry);

static RT_NOINLINE const rt_entry *find_timed_below(rt_call_timers *timers, const rt_entry *entry)
{
    const rt_tracker *tracker = &timers->measured->tracker;
    /* A call that a state starts in was made before the run. */
    bool is_timed = timer_of(timers, tracker->paths.list.items[entry->path].function) &&
                    entry->kind != RT_WAITING &&
                    entry->entered != timers->measured->run->first_cycle;
    const rt_entry *nearest = is_timed                  ? entry
                              : is_root(tracker, entry) ? NULL
                                                        : timed_below(timers, entry - 1);
    timers->below[entry - tracker->stack] = (rt_timed_below){nearest, entry->entered, entry->path};
    return nearest;
}

static inline const rt_entry *timed_below(rt_call_timers *timers, const rt_entry *entry)
{
    const rt_timed_below *known = &timers->below[entry - timers->measured->tracker.stack];
    return known->entered == entry->entered && known->path == entry->path
               ? known->nearest
               : find_timed_below(timers, entry);
}

void rt_time_calls(rt_call_timers *timers, uint32_t path, rt_cycle until)
{
    rt_frames *frames = &timers->measured->frames;
    const rt_tracker *tracker = &timers->measured->tracker;
    const rt_path *paths = tracker->paths.list.items;
    for (const rt_entry *entry = timed_below(timers, tracker->top); entry;
         entry = is_root(tracker, entry) ? NULL : timed_below(timers, entry - 1)) {
        bool may_be_idle =
            tracker->wait != RT_NO_WAIT &&
            rt_kind_of_time(frames, &paths[path], RT_ROLE_IDLE, tracker->field) == RT_TIME_IDLE;
        add_piece(timer_of(timers, paths[entry->path].function), frames,
                  &(piece){{entry->entered, until - tracker->now, tracker->field},
                           (uint32_t)(entry - tracker->stack),
                           may_be_idle ? tracker->wait : RT_NO_WAIT});
    }
}

static void settle(rt_call_timer *timer, const rt_frames *frames, bool is_over)
{
    piece *queue = timer->queue.items;
    size_t done = 0;
    while (done < timer->queue.count && (is_over || is_judged(frames, &queue[done])))
        book(timer, frames, &queue[done++]);
    timer->queue.count -= done;
    if (done)
        memmove(queue, queue + done, timer->queue.count * sizeof *queue);
}

void rt_settle_calls(rt_call_timers *timers)
{
    for (size_t i = 0; i < timers->all.count; i++)
        settle(timers->all.items[i], &timers->measured->frames, false);
}

static int compare_costs(const void *left, const void *right)
{
    return RT_ORDER(((const cost_count *)left)->cost, ((const cost_count *)right)->cost);
}

void rt_stop_call_timers(rt_call_timers *timers)
{
    const rt_tracker *tracker = &timers->measured->tracker;
    for (size_t i = 0; i < timers->all.count; i++) {
        rt_call_timer *timer = timers->all.items[i];
        settle(timer, &timers->measured->frames, true);
        /* A call that the run ends in is not whole. */
        for (size_t depth = 0; depth < RT_COUNT(timer->open); depth++) {
            const rt_entry *entry = &tracker->stack[depth];
            if (entry > tracker->top || entry->entered != timer->open[depth].entered)
                close_call(timer, &timer->open[depth]);
        }
        RT_SORT(timer->costs, compare_costs);
    }
}

static uint32_t percentile_of(const rt_call_timer *timer, unsigned percent)
{
    uint64_t rank = rt_percentile_rank(timer->calls, percent);
    for (size_t i = 0; i < timer->costs.count; rank -= timer->costs.items[i++].calls)
        if (rank < timer->costs.items[i].calls)
            return timer->costs.items[i].cost;
    return 0;
}

bool rt_read_call_timer(const rt_call_timers *timers, uint32_t function, rt_listing *listing)
{
    const rt_call_timer *timer = timer_of(timers, function);
    if (!timer || timer->has_given_up)
        return false;
    listing->whole_calls = timer->calls;
    listing->worst_field = timer->worst_field;
    listing->call = (rt_spread){percentile_of(timer, 0), percentile_of(timer, 50),
                                percentile_of(timer, 99), timer->worst};
    return true;
}
