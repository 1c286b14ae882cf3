/* Building JSON. */
#include "report/json_values.h"

json_t *rt_json_text(const char *value)
{
    return value ? json_string(value) : json_null();
}

json_t *rt_json_append(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

json_t *rt_json_merge(json_t *object, json_t *more)
{
    if (json_object_update_new(object, more) == 0)
        return object;
    json_decref(object);
    return NULL;
}

json_t *rt_json_array(const void *items, size_t count, size_t size,
                      json_t *(*convert)(const void *item))
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        array = rt_json_append(array, convert((const char *)items + i * size));
    return array;
}

json_t *rt_json_name(const void *item)
{
    return rt_json_text(*(const char *const *)item);
}

json_t *rt_json_optional(uint32_t number)
{
    return number == RT_NONE ? json_null() : json_integer(number);
}
