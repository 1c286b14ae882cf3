/* The options by name, as the command line and rastertime.ini both give them. */
#include "analysis/options.h"

#include "core/host.h"
#include "core/lines.h"
#include "core/output.h"

#include <stdlib.h>
#include <string.h>

#define AT(member) offsetof(rt_options, member)

const rt_option rt_known_options[] = {
    {"program", RT_PATH, .offset = AT(program)},
    {"machine", RT_TEXT, .offset = AT(machine)},
    {"model", RT_TEXT, .offset = AT(models)},
    {"fields", RT_WHOLE_NUMBER, .offset = AT(fields)},
    {"seconds", RT_NUMBER, .offset = AT(seconds)},
    {"input", RT_PATH, .offset = AT(input)},
    {"symbols", RT_PATH, .offset = AT(symbols)},
    {"firmware", RT_PATH, .offset = AT(firmware)},
    {"load", RT_TEXT, .offset = AT(load)},
    {"folder", RT_PATH, .offset = AT(folder)},
    {"save", RT_PATH, .offset = AT(save)},
    {"state", RT_PATH, .offset = AT(state)},
    {"pace", RT_WHOLE_NUMBER, .offset = AT(pace)},
    {"wait", RT_TEXT, .offset = AT(wait)},
    {"no-shortcuts", RT_FLAG, .offset = AT(no_shortcuts)},
    {"frame", RT_TEXT, .offset = AT(frames), .is_output = true},
    {"function", RT_TEXT, .offset = AT(function), .is_output = true},
    {"watch", RT_TEXT, .offset = AT(watch), .is_output = true},
    {"json", RT_PATH, .offset = AT(outputs.json), .is_output = true},
    {"html", RT_PATH, .offset = AT(outputs.html), .is_output = true},
    {"screenshot", RT_PATH, .offset = AT(outputs.screenshot), .is_output = true},
    {"save-state", RT_PATH, .offset = AT(outputs.state), .is_output = true},
    {"export", RT_EXPORT, .offset = AT(outputs.exports), .is_output = true},
    {0},
};

const rt_option *rt_option_named(const char *name)
{
    name += strncmp(name, "--", 2) == 0 ? 2 : 0;
    for (const rt_option *option = rt_known_options; option->name; option++)
        if (strcmp(name, option->name) == 0)
            return option;
    return NULL;
}

rt_option_kind rt_kind_of_option(const char *name)
{
    const rt_option *option = rt_option_named(name);
    return !option ? RT_NO_OPTION : option->type == RT_FLAG ? RT_FLAG_OPTION : RT_VALUE_OPTION;
}

static bool set_flag(bool *flag, const char *name, const char *value, rt_error *error)
{
    *flag = rt_same_word(value, "yes") || rt_same_word(value, "true");
    return *flag || rt_same_word(value, "no") || rt_same_word(value, "false") ||
           RT_FAIL(error, "%s is `yes` or `no`, not `%s`", name, value);
}

static bool set_export(const char **paths, const char *name, const char *value, rt_error *error)
{
    static const char *const formats[] = {[RT_EXPORT_TRACE] = "trace:",
                                          [RT_EXPORT_SPEEDSCOPE] = "speedscope:",
                                          [RT_EXPORT_CALLGRIND] = "callgrind:",
                                          [RT_EXPORT_CSV] = "csv:"};
    for (size_t i = 0; i < RT_COUNT(formats); i++) {
        size_t length = strlen(formats[i]);
        if (strncmp(value, formats[i], length) == 0 && value[length]) {
            paths[i] = value + length;
            return true;
        }
    }
    return RT_FAIL(error,
                   "%s needs FORMAT:FILE, with trace, speedscope, callgrind or csv, not `%s`", name,
                   value);
}

bool rt_set_option(rt_options *options, const char *name, const char *value, rt_error *error)
{
    const rt_option *option = rt_option_named(name);
    if (!option)
        return RT_FAIL(error, "there is no option `%s`", name);
    if (!value || !*value)
        return RT_FAIL(error, "%s needs a value", name);
    void *member = (char *)options + option->offset;
    if (option->type == RT_FLAG)
        return set_flag(member, name, value, error);
    if (option->type == RT_EXPORT)
        return set_export(member, name, value, error);
    if (option->type == RT_TEXT || option->type == RT_PATH) {
        *(const char **)member = value;
        return true;
    }
    bool must_be_whole = option->type == RT_WHOLE_NUMBER;
    uint32_t whole = 0;
    char *end = NULL;
    double number = rt_parse_number(value, 10, &whole) ? whole : strtod(value, &end);
    if (!(number > 0) || (end && (*end || (must_be_whole && value[strspn(value, "0123456789")]))))
        return RT_FAIL(error, "%s needs a %snumber above 0, not `%s`", name,
                       must_be_whole ? "whole " : "", value);
    if (must_be_whole)
        *(uint32_t *)member = number < UINT32_MAX ? (uint32_t)number : UINT32_MAX;
    else
        *(double *)member = number;
    return true;
}

const char *rt_option_value(const rt_options *options, const rt_option *option,
                            char number[RT_NUMBER_TEXT])
{
    const void *member = (const char *)options + option->offset;
    if (option->type == RT_TEXT || option->type == RT_PATH)
        return *(const char *const *)member;
    if (option->type == RT_FLAG)
        return *(const bool *)member ? "yes" : NULL;
    double value = option->type == RT_NUMBER         ? *(const double *)member
                   : option->type == RT_WHOLE_NUMBER ? *(const uint32_t *)member
                                                     : 0;
    snprintf(number, RT_NUMBER_TEXT, "%.10g", value);
    return value > 0 ? number : NULL;
}

bool rt_try_outputs(const rt_outputs *outputs, const char *junit, const char *markdown,
                    rt_error *error)
{
    const char *json = outputs->json && strcmp(outputs->json, "-") != 0 ? outputs->json : NULL;
    const char *paths[RT_EXPORT_FORMATS + 6] = {[RT_EXPORT_FORMATS] = json,
                                                outputs->html,
                                                outputs->screenshot,
                                                outputs->state,
                                                junit,
                                                markdown};
    memcpy(paths, outputs->exports, sizeof outputs->exports);
    for (size_t i = 0; i < RT_COUNT(paths); i++) {
        if (!paths[i] || rt_is_stream(paths[i]))
            continue;
        if (!rt_try_output(paths[i], error))
            return false;
        for (size_t k = 0; k < i; k++)
            if (paths[k] && strcmp(paths[k], paths[i]) == 0)
                return RT_FAIL(error, "%s: two outputs have this name; give each its own",
                               paths[i]);
    }
    return true;
}
