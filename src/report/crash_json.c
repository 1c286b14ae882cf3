/* A crash's explanation, and the writers of watched places, as JSON. */
#include "report/json_values.h"
#include "report/words.h"

static json_t *act_json(const rt_act *act)
{
    return rt_json_merge(json_pack("{ss sI so}", "instruction", act->instruction, "field",
                                   I(act->field), "stack", RT_JSON_ARRAY(act->stack, rt_json_name)),
                         rt_where_json(&act->where));
}

static json_t *link_json(const void *item)
{
    static const char *const roles[RT_LINK_ROLES] = {[RT_LINK_VALUE] = "value",
                                                     [RT_LINK_ADDRESS] = "address",
                                                     [RT_LINK_CODE] = "code",
                                                     [RT_LINK_BANK] = "bank"};
    const rt_link *link = item;
    bool has_writer = link->origin <= RT_ORIGIN_CHANGED;
    return json_pack("{so ss so sI sI so sb ss so so}", "parent", rt_json_optional(link->parent),
                     "role", roles[link->role], "memory", rt_where_json(&link->memory), "bytes",
                     I(link->bytes), "value", I(link->value), "reader", act_json(&link->reader),
                     "recurs", link->recurs, "origin", rt_origin_words[link->origin].key, "writer",
                     has_writer ? act_json(&link->writer) : json_null(), "first_ran",
                     rt_json_optional(has_writer ? link->first_ran : RT_NONE));
}

static json_t *crash_json(const rt_crash *crash)
{
    return json_pack("{so sb so sb so so sb}", "last_good", act_json(&crash->last), "failed",
                     crash->has_failed, "target",
                     crash->has_jump ? rt_where_json(&crash->target) : json_null(), "certain",
                     crash->is_certain, "trail", RT_JSON_ARRAY(crash->links, link_json), "suspect",
                     rt_json_optional(crash->suspect), "cut_short", crash->is_cut_short);
}

static json_t *writer_json(const void *item)
{
    const rt_writer *writer = item;
    json_t *values = json_array();
    for (unsigned i = 0; i < RT_MIN(writer->distinct, RT_WRITER_VALUES); i++)
        values = rt_json_append(values, json_integer(writer->values[i]));
    return json_pack("{so sI sI sI so sI sI}", "by",
                     writer->is_outside ? json_null() : act_json(&writer->first), "count",
                     I(writer->count), "first_field", I(writer->first.field), "last_field",
                     I(writer->last_field), "values", values, "distinct", I(writer->distinct),
                     "last_value", I(writer->last_value));
}

static json_t *watched_json(const void *item)
{
    const rt_watched *watched = item;
    return json_pack("{so so so sI}", "name", rt_json_text(watched->name), "memory",
                     watched->has_place ? rt_where_json(&watched->memory) : json_null(), "writers",
                     RT_JSON_ARRAY(watched->writers, writer_json), "unlisted",
                     I(watched->unlisted));
}

json_t *rt_replays_json(const rt_run_result *run)
{
    return json_pack("{so so}", "crash", run->crash ? crash_json(run->crash) : json_null(),
                     "watched", RT_JSON_ARRAY(run->watched, watched_json));
}
