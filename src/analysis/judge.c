/* Judging waits. */
#include "analysis/judge.h"

#include <string.h>

enum {
    LONGEST_RUN = 16,
    FAVOURITE_FIELDS = 8,
    MOST_RIVALS = 64,        /* waits in those fields */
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
        return rt_is_delay(record_of(judge, wait), wait->first_field + RT_LOOK_AHEAD_FIELDS)
                   ? RT_ROLE_DELAY
                   : RT_ROLE_DEVICE;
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

static bool has_same_caller(const rt_wait *earlier, const rt_wait *wait)
{
    return wait->key == earlier->key;
}

static bool waits_another_field(const rt_wait *earlier, const rt_wait *wait)
{
    return wait->site == earlier->site && earlier->blocked && wait->blocked &&
           wait->release.field != earlier->release.field;
}

/* How many of a run's waits come before the first that repeats an earlier one. */
static unsigned until_repeat(const rt_judge *judge, uint64_t first, unsigned length,
                             bool (*repeats)(const rt_wait *earlier, const rt_wait *wait))
{
    for (unsigned i = 1; i < length; i++)
        for (unsigned k = 0; k < i; k++)
            if (repeats(wait_at(judge, first + k), wait_at(judge, first + i)))
                return i;
    return length;
}

/* A hash of the keys of as many of these waits as have happened. */
static uint32_t keys_of(const rt_judge *judge, uint64_t first, unsigned length)
{
    uint32_t keys = 0;
    for (uint64_t number = first; number < first + length && wait_at(judge, number); number++)
        keys = rt_hash(rt_pair(keys, wait_at(judge, number)->key));
    return keys;
}

/* A compiler may copy the call of a wait. So several callers are one pass of a loop only if the
 * pass before or after has them too. */
static unsigned chain_length(rt_judge *judge, uint64_t first)
{
    unsigned length = run_length(judge, first);
    if (is_paced_run(judge, first, length))
        return length;
    length = until_repeat(judge, first, length, has_same_caller);
    uint32_t keys = keys_of(judge, first, length);
    return keys == judge->last_scene || keys == keys_of(judge, first + length, length)
               ? length
               : until_repeat(judge, first, length, waits_another_field);
}

/* Frame waits */

static bool is_proven(const rt_judge *judge, const rt_wait *wait)
{
    return wait->chosen || record_of(judge, wait)->proven;
}

static bool may_be_preferred(const rt_judge *judge, const rt_wait *wait)
{
    return wait->ended && !wait->timed_out && wait->inputs != RT_INPUT_PLAYER &&
           fields_spanned(wait) <= RT_MAX_PACE && is_proven(judge, wait);
}

static bool is_favourite(const rt_favourite *favourite, const rt_wait *wait)
{
    return wait->site == favourite->site && (!favourite->by_key || wait->key == favourite->key);
}

/* With no blank to go by, the frame wait is the one of a loop's that waits longest. A site that
 * blocks more than once a field is told apart by its callers. */
static void choose_favourite(rt_judge *judge, uint64_t first)
{
    const rt_wait *waits = wait_at(judge, first);
    uint32_t end = waits->last_field + FAVOURITE_FIELDS;
    size_t count = 0;
    while (count < MOST_RIVALS && wait_at(judge, first + count) && waits[count].last_field < end)
        count++;
    rt_favourite best = judge->favourite;
    rt_cycle most = 0;
    for (size_t i = 0; i < RT_MIN(count, MOST_RIVALS / FAVOURITE_FIELDS); i++) {
        rt_cycle by_site = 0;
        rt_cycle by_key = 0;
        unsigned blocked = 0;
        for (const rt_wait *wait = waits; wait < waits + count; wait++) {
            bool counts = wait->site == waits[i].site && may_be_preferred(judge, wait);
            by_site += counts ? wait->idle : 0;
            by_key += counts && wait->key == waits[i].key ? wait->idle : 0;
            blocked += counts && wait->idle > rt_trivial_cycles(judge->model);
        }
        rt_favourite rival = {waits[i].site, waits[i].key, blocked > FAVOURITE_FIELDS * 3 / 2, 0};
        rt_cycle waited = rival.by_key ? by_key : by_site;
        waited += is_favourite(&judge->favourite, &waits[i]) ? waited : 0;
        best = waited > most ? rival : best;
        most = RT_MAX(most, waited);
    }
    judge->favourite = best;
    judge->favourite.until = end - FAVOURITE_FIELDS / 2;
}

/* Whether it is the kind of wait that a loop with several makes its frames at. */
static bool is_preferred(const rt_judge *judge, const rt_wait *wait)
{
    if (!judge->model->blank_cycles)
        return is_favourite(&judge->favourite, wait) && !wait->timed_out;
    const rt_site_record *record = record_of(judge, wait);
    /* A handler can hold up one release, and a wait that falls through has none. */
    return (wait->blocked && wait->release.in_blank) ||
           ((!wait->blocked || wait->inputs & RT_INPUT_HANDLER) &&
            record->in_blank >= record->elsewhere);
}

/* The first proven wait after `number` that ends after `field`, before a stall would come. */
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
    bool proven, preferred, raced;
} chain;

static chain chain_of(const rt_judge *judge, uint64_t first, unsigned length)
{
    chain whole = {wait_at(judge, first), first + length - 1,
                   .scene = keys_of(judge, first, length)};
    for (unsigned i = 0; i < length; i++) {
        rt_wait *wait = wait_at(judge, first + i);
        if (wait->blocked ||
            (!whole.decisive->blocked && (is_proven(judge, wait) || !whole.proven)))
            whole.decisive = wait;
        whole.proven |= is_proven(judge, wait);
        whole.preferred |= judge->model->blank_cycles ? wait->blocked && wait->release.in_blank
                                                      : is_preferred(judge, wait);
        whole.raced |= wait->raced;
    }
    whole.preferred |= is_preferred(judge, whole.decisive);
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

/* A wait that is preferred has the field, though another comes before it. */
static bool preferred_follows(const rt_judge *judge, uint64_t number, uint32_t field)
{
    for (const rt_wait *next; !judge->model->blank_cycles && (next = wait_at(judge, ++number)) &&
                              next->ended && next->release.field == field;)
        if (is_preferred(judge, next))
            return true;
    return false;
}

/* A guard that went round a wait, which the loop then soon reached, only chose a short task. */
static bool is_only_put_off(const rt_judge *judge, const chain *whole)
{
    const rt_wait *next = wait_at(judge, whole->last_number + 1);
    return whole->decisive->skipped && next && next->site == whole->decisive->site &&
           next->work_before <= WORK_RATIO * rt_trivial_cycles(judge->model);
}

/* A poll that the beam has just satisfied may be repeated until the next field has begun. One
 * for the program's own period is what begins it. */
static bool is_echo(const rt_judge *judge, const rt_wait *wait)
{
    return !judge->model->has_own_period && !wait->blocked && wait->inputs == RT_INPUT_LINE &&
           wait->key == judge->previous_key &&
           wait->work_before <= rt_trivial_cycles(judge->model) &&
           wait->release.field == judge->blocked_field + 1;
}

static bool ends_frame(rt_judge *judge, const chain *whole)
{
    const rt_wait *wait = whole->decisive;
    uint32_t field = wait->release.field;
    if (is_only_put_off(judge, whole) || is_echo(judge, wait) || runs_free(judge, wait) ||
        field < judge->free_field)
        return false;
    /* A loop that always overruns never waits, but still looks at its flag. */
    if (!whole->proven)
        return ((wait->inputs == RT_INPUT_HANDLER && !wait->halted) ||
                (wait->blocked && wait->release.in_blank)) &&
               field >= judge->proven_until && !next_candidate(judge, whole->last_number, field);
    if (!whole->preferred && preferred_follows(judge, whole->last_number, field))
        return false;
    if (!judge->last_preferred || whole->preferred || wait->key == judge->last_key ||
        (judge->passed_over && judge->passed_over != field))
        return true;
    /* One that is released on the same line stands in for it, as on another branch of the loop. */
    uint32_t line = judge->model->cycles_per_line;
    if (!judge->model->blank_cycles && wait->blocked &&
        wait->release.cycle - judge->last_cycle + line < 2 * line)
        return true;
    /* Between two preferred waits, a wait for a line is the loop's second, though an overrun
     * has pushed it into a field of its own. */
    const rt_wait *next = next_candidate(judge, whole->last_number, field);
    if (!next || !is_preferred(judge, next))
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
    if (!judge->model->blank_cycles && head->last_field >= judge->favourite.until)
        choose_favourite(judge, number);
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
    judge->last_scene = whole.scene;
    judge->last_key = decisive->key;
    judge->last_cycle = decisive->release.cycle;
    judge->last_preferred = whole.preferred;
    judge->passed_over = 0;
    if (whole.proven)
        judge->proven_until = decisive->release.field + RT_STALL_FIELDS;
}
