/* Building JSON. */
#include "report/json_values.h"

json_t *rt_json_text(const char *value)
{
    if (!value)
        return json_null();
    json_t *string = json_string(value);
    if (string)
        return string;
    char ascii[256];
    size_t length = 0;
    for (; value[length] && length < sizeof ascii; length++)
        ascii[length] = (char)(value[length] & 0x80 ? '?' : value[length]);
    return json_stringn(ascii, length);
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
