/* Judging waits. */
#include "analysis/judge.h"

#include <string.h>

enum {
    LONGEST_RUN = 16,

    WORK_RATIO = 4,          /* real work is at least this many times the steps between waits */
    IDLE_HANDLER_SHARE = 50, /* handlers that take under 1/50 of the time are only keeping house */
};

static rt_wait *wait_at(const rt_judge *judge, uint64_t number)
{
    return rt_wait_number(judge->timeline, number);
}

static const rt_site_record *record_of(const rt_judge *judge, const rt_wait *wait)
{
    return rt_record_of(judge->timeline, wait->site);
}

static uint32_t fields_spanned(const rt_wait *wait)
{
    return wait->last_field - wait->first_field;
}

static rt_cycle handler_cycles(const rt_wait *wait)
{
    rt_cycle cycles = 0;
    for (unsigned source = 0; source < RT_MAX_SOURCES; source++)
        cycles += wait->handlers[source];
    return cycles;
}

unsigned rt_busiest_source(const rt_wait *wait)
{
    unsigned busiest = 0;
    for (unsigned source = 1; source < RT_MAX_SOURCES; source++)
        if (wait->handlers[source] > wait->handlers[busiest])
            busiest = source;
    return busiest;
}

/* A loop that watches what a handler keeps up to date, such as the pad or a countdown, makes a
 * pass each field. One that has been the frame wait, and is now not released, does not. */
static bool is_refreshed(const rt_judge *judge, const rt_wait *wait)
{
    const rt_site_record *record = record_of(judge, wait);
    const rt_loop *loop = &judge->program->sites.items[wait->site].loop;
    if (loop->polled == RT_NOWHERE || (!wait->ended && record->frames > RT_STALL_FIELDS))
        return false;
    return rt_handler_writes(judge->program, loop->polled_address);
}

/* A wait that is too long to be for one frame. */
static rt_role role_of_long_wait(const rt_judge *judge, const rt_wait *wait)
{
    rt_cycle field = judge->model->cycles_per_field;
    rt_cycle each_field = handler_cycles(wait) / fields_spanned(wait);
    rt_cycle usual = judge->usual_fields ? judge->usual_handler_cycles / judge->usual_fields : 0;
    if (!wait->inputs && !wait->ended)
        return each_field ? RT_ROLE_HANDLERS : RT_ROLE_HANG;
    if (each_field > field / IDLE_HANDLER_SHARE + usual + usual / 2)
        return RT_ROLE_HANDLERS;
    if (wait->inputs & RT_INPUT_PLAYER)
        return RT_ROLE_PLAYER;
    if (wait->idle <= RT_MAX_PACE * field / 2)
        return RT_UNJUDGED; /* one handler ran long */
    if (each_field && is_refreshed(judge, wait))
        return RT_ROLE_HANDLERS;
    return wait->ended || each_field ? RT_ROLE_LONG : RT_ROLE_HANG;
}

/* The role of a wait that cannot be a frame wait; otherwise RT_UNJUDGED. */
static rt_role plain_role(const rt_judge *judge, const rt_wait *wait)
{
    if (wait->timed_out)
        return rt_is_delay(record_of(judge, wait)) ? RT_ROLE_DELAY : RT_ROLE_DEVICE;
    if (wait->inputs == RT_INPUT_PLAYER && !wait->chosen)
        return fields_spanned(wait) ? RT_ROLE_PLAYER : RT_ROLE_DEVICE;
    if (judge->program->declared != RT_NOWHERE && !wait->chosen)
        return RT_ROLE_DEVICE;
    return fields_spanned(wait) > RT_MAX_PACE ? role_of_long_wait(judge, wait) : RT_UNJUDGED;
}

/* Waits that make one wait */

/* How many waits, from this one on, have no work between them. */
static unsigned run_length(const rt_judge *judge, uint64_t first)
{
    unsigned length = 1;
    for (; length <= LONGEST_RUN; length++) {
        const rt_wait *next = wait_at(judge, first + length);
        if (!next || next->work_before > rt_trivial_cycles(judge->model) ||
            plain_role(judge, next) != RT_UNJUDGED)
            break;
    }
    return length;
}

/* Whether a run is the loop's way of waiting several fields: it follows real work, and comes again
 * at the same length. A run that comes once is a delay, whose every pass is a frame. */
static bool is_paced_run(rt_judge *judge, uint64_t first, unsigned length)
{
    const rt_wait *head = wait_at(judge, first);
    if (head->work_before <= rt_trivial_cycles(judge->model))
        return false;
    unsigned previous = judge->last_run;
    judge->last_run = length;
    if (length == 1 || length > LONGEST_RUN ||
        wait_at(judge, first + length - 1)->last_field - head->last_field >= RT_MAX_PACE)
        return false;
    for (unsigned i = 1; i < length; i++)
        if (wait_at(judge, first + i)->work_before * WORK_RATIO > head->work_before)
            return false;
    const rt_wait *after = wait_at(judge, first + length);
    return previous == length ||
           (after && after->key == head->key && run_length(judge, first + length) == length);
}

static unsigned chain_length(rt_judge *judge, uint64_t first)
{
    unsigned length = run_length(judge, first);
    if (is_paced_run(judge, first, length))
        return length;
    for (unsigned i = 1; i < length; i++)
        for (unsigned k = 0; k < i; k++)
            if (wait_at(judge, first + i)->key == wait_at(judge, first + k)->key)
                return i;
    return length;
}

/* Frame waits */

static bool is_proven(const rt_judge *judge, const rt_wait *wait)
{
    return wait->chosen || record_of(judge, wait)->proven;
}

static bool ends_in_blank(const rt_judge *judge, const rt_wait *wait)
{
    const rt_site_record *record = record_of(judge, wait);
    /* A handler can hold up one release, and a wait that falls through has none. */
    return (wait->blocked && wait->release.in_blank) ||
           ((!wait->blocked || wait->inputs & RT_INPUT_HANDLER) &&
            record->in_blank >= record->elsewhere);
}

/* The first proven wait after `number` that ends after `field`, if it comes before a stall would.
 */
static const rt_wait *next_candidate(rt_judge *judge, uint64_t number, uint32_t field)
{
    /* The waits that were passed over for this field or an earlier one are no better now. */
    judge->searched = RT_MAX(judge->searched, number + 1);
    for (;; judge->searched++) {
        const rt_wait *next = wait_at(judge, judge->searched);
        if (!next || next->first_field > field + RT_STALL_FIELDS)
            return NULL;
        if (next->last_field > field && is_proven(judge, next) && next->inputs != RT_INPUT_PLAYER)
            return next;
    }
}

/* Waits with no work between them, taken as one. */
typedef struct chain {
    rt_wait *decisive; /* the last that blocked */
    uint64_t last_number;
    uint32_t scene;
    bool proven, in_blank, raced;
} chain;

static chain chain_of(const rt_judge *judge, uint64_t first, unsigned length)
{
    chain whole = {wait_at(judge, first), first + length - 1, 0, false, false, false};
    for (unsigned i = 0; i < length; i++) {
        rt_wait *wait = wait_at(judge, first + i);
        if (wait->blocked ||
            (!whole.decisive->blocked && (is_proven(judge, wait) || !whole.proven)))
            whole.decisive = wait;
        whole.scene = rt_hash(rt_pair(whole.scene, wait->key));
        whole.proven |= is_proven(judge, wait);
        whole.in_blank |= wait->blocked && wait->release.in_blank;
        whole.raced |= wait->raced;
    }
    whole.in_blank |= ends_in_blank(judge, whole.decisive);
    return whole;
}

/* A loop whose wait has stopped blocking, and that goes round more than once in a field with
 * nothing to catch up on, is not being paced by it. */
static bool runs_free(rt_judge *judge, const rt_wait *wait)
{
    uint32_t field = wait->release.field;
    if (wait->blocked || wait->chosen) {
        judge->blocked_field = field;
        judge->free_until = 0;
    } else if (wait->key == judge->previous_key && field == judge->previous_field &&
               field > judge->blocked_field + RT_MAX_PACE &&
               (field < judge->free_field || field < judge->free_until)) {
        judge->free_until = field + RT_STALL_FIELDS;
    }
    judge->previous_key = wait->key;
    judge->previous_field = field;
    return field < judge->free_until;
}

static bool ends_frame(rt_judge *judge, const chain *whole)
{
    const rt_wait *wait = whole->decisive;
    uint32_t field = wait->release.field;
    if (runs_free(judge, wait) || field < judge->free_field)
        return false;
    /* A loop that always overruns never waits, but still looks at its flag. */
    if (!whole->proven)
        return ((wait->inputs == RT_INPUT_HANDLER && !wait->halted) ||
                (wait->blocked && wait->release.in_blank)) &&
               field >= judge->proven_until && !next_candidate(judge, whole->last_number, field);
    if (!judge->last_in_blank || whole->in_blank || wait->key == judge->last_key ||
        (judge->passed_over && judge->passed_over != field))
        return true;
    /* Between two waits for the blank, a wait for a line is the loop's second, though an overrun
     * has pushed it into a field of its own. */
    const rt_wait *next = next_candidate(judge, whole->last_number, field);
    if (!next || !ends_in_blank(judge, next))
        return true;
    judge->passed_over = field;
    return false;
}

/* A loop may wait for the blank at several places in turn. If all its work would fit in one field,
 * one pass is one frame, and the other waits only set its pace. */
static void find_cycle(rt_judge *judge, const rt_wait *head, uint64_t number)
{
    enum { ROUNDS = 3 };
    uint32_t keys[RT_LONGEST_CYCLE * ROUNDS];
    unsigned length = 0;
    rt_cycle work = 0;
    for (unsigned i = 0; !length || i < length * ROUNDS; i++) {
        const rt_wait *next = wait_at(judge, number + 1 + i);
        if (!next || next->site != head->site || next->last_field != head->last_field + 1 + i ||
            (length ? next->key != keys[i - length] : i == RT_LONGEST_CYCLE))
            return;
        keys[i] = next->key;
        work += next->work_before + handler_cycles(next);
        if (!length && next->key == head->key)
            length = i + 1;
        if (length == 1)
            return;
    }
    if (work > (rt_cycle)ROUNDS * judge->model->cycles_per_field)
        return;
    judge->cycle_length = length;
    memcpy(judge->cycle, keys, length * sizeof *keys);
}

/* Whether a wait that could end a frame is one of the others of such a loop. */
static bool is_within_cycle(rt_judge *judge, const rt_wait *wait, uint64_t last_number)
{
    if (judge->cycle_length && wait->key == judge->cycle[judge->cycle_next]) {
        judge->cycle_next = (judge->cycle_next + 1) % judge->cycle_length;
        return judge->cycle_next != 0;
    }
    judge->cycle_length = judge->cycle_next = 0;
    find_cycle(judge, wait, last_number);
    return false;
}

void rt_judge_wait(rt_judge *judge, uint64_t number)
{
    rt_wait *head = wait_at(judge, number);
    head->role = plain_role(judge, head);
    if (head->role != RT_UNJUDGED)
        return;
    unsigned length = chain_length(judge, number);
    chain whole = chain_of(judge, number, length);
    rt_wait *decisive = whole.decisive;
    bool is_open = !head[length - 1].ended;
    bool cuts = !is_open && ends_frame(judge, &whole);
    /* Waking for another interrupt and halting again ends no frame, and costs nothing. */
    bool is_idle = cuts || is_open || (decisive->halted && decisive->site == judge->last_site);
    for (unsigned i = 0; i < length; i++)
        head[i].role = is_idle ? RT_ROLE_IDLE : RT_ROLE_DEVICE;
    if (!cuts || is_within_cycle(judge, decisive, whole.last_number))
        return;
    decisive->role = RT_ROLE_FRAME;
    decisive->scene = whole.scene;
    decisive->raced = whole.raced;
    judge->last_site = decisive->site;
    judge->last_key = decisive->key;
    judge->last_in_blank = whole.in_blank;
    judge->passed_over = 0;
    if (whole.proven)
        judge->proven_until = decisive->release.field + RT_STALL_FIELDS;
}
