/* The names in a source, from those that its compiler gave to the linker. */
#include "symbols/linked.h"

#include <ctype.h>
#include <libiberty/demangle.h>
#include <stdlib.h>

static const char cold_suffix[] = ".cold";
static const char static_constructors[] = "(static constructors)";

static bool starts(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

bool rt_is_cold_part(const char *name)
{
    const char *suffix = strstr(name, cold_suffix);
    return suffix && suffix > name && strchr(".", suffix[strlen(cold_suffix)]);
}

static const char *without_unnamed_scopes(char *name)
{
    static const char scope[] = "(anonymous namespace)::";
    for (char *at; (at = strstr(name, scope));)
        memmove(at, at + strlen(scope), strlen(at) - strlen(scope) + 1);
    return name;
}

static const char *without_suffixes(rt_heap *heap, const char *name)
{
    static const char *const suffixes[] = {".constprop.", ".isra.", ".lto_priv.", ".llvm."};
    size_t length = strlen(name);
    for (size_t i = 0; i < RT_COUNT(suffixes) && length; i++) {
        const char *suffix = strstr(name + 1, suffixes[i]);
        if (suffix)
            length = RT_MIN(length, (size_t)(suffix - name));
    }
    return name[length] ? rt_format(heap, "%.*s", (int)length, name) : name;
}

const char *rt_source_name(rt_heap *heap, const char *name)
{
    if (starts(name, "_GLOBAL__sub_I_"))
        return static_constructors;
    char *demangled = name[0] == '_' ? cplus_demangle_v3(name, DMGL_NO_OPTS) : NULL;
    const char *plain = demangled ? without_unnamed_scopes(rt_format(heap, "%s", demangled))
                                  : without_suffixes(heap, name);
    free(demangled);
    return rt_is_cold_part(name) && !rt_is_cold_part(plain)
               ? rt_format(heap, "%s%s", plain, cold_suffix)
               : plain;
}

/* GCC 2, which libiberty no longer reads */

/* `4Hero`. Gives the length of the name, which `*text` is left after; or 0. */
static size_t pass_counted_name(const char **text)
{
    char *name = NULL;
    size_t length = isdigit((unsigned char)**text) ? strtoul(*text, &name, 10) : 0;
    if (!length || length > strlen(name))
        return 0;
    *text = name + length;
    return length;
}

/* `4Hero`, or `Q24game4Hero`. Gives the scopes, each with its `::`, and the last by itself; or
 * NULL. */
static const char *take_class(rt_heap *heap, const char **text, const char **innermost)
{
    bool is_nested = (*text)[0] == 'Q' && isdigit((unsigned char)(*text)[1]);
    int count = is_nested ? (*text)[1] - '0' : 1;
    const char *scopes = NULL;
    for (*text += is_nested ? 2 : 0; count--;) {
        size_t length = pass_counted_name(text);
        if (!length)
            return NULL;
        *innermost = rt_format(heap, "%.*s", (int)length, *text - length);
        scopes = rt_format(heap, "%s%s::", scopes ? scopes : "", *innermost);
    }
    return scopes;
}

/* It is only by these that `Game__Frame` is told to be a name of C's. */
static bool are_parameters(const char *text)
{
    static const char types[] = "vcsilxfdbw";
    static const char qualifiers[] = "PRCVUSGF_";
    static const char counted[] = "TNQAMt";
    for (char last = 0; *text; last = text[-1]) {
        if (strchr(counted, *text) && isdigit((unsigned char)text[1]))
            return true;
        if (strchr(types, *text) || strchr(qualifiers, *text) || (*text == 'e' && last == 'c'))
            text++;
        else if (!pass_counted_name(&text))
            return false;
    }
    return true;
}

/* For a name that would end at `mark`; NULL if what follows is no signature. */
static const char *name_before(rt_heap *heap, const char *name, const char *mark)
{
    int length = (int)(mark - name);
    const char *rest = mark + 2;
    if (*rest == 'F')
        return length && rest[1] && are_parameters(rest + 1) ? rt_format(heap, "%.*s", length, name)
                                                             : NULL;
    const char *innermost = NULL;
    rest += *rest == 'C';
    const char *scopes = take_class(heap, &rest, &innermost);
    if (!scopes || !are_parameters(rest))
        return NULL;
    return length ? rt_format(heap, "%s%.*s", scopes, length, name)
                  : rt_format(heap, "%s%s", scopes, innermost);
}

const char *rt_gcc2_source_name(rt_heap *heap, const char *name)
{
    enum { LONGEST_NAME = 1024 };
    if (starts(name, "_GLOBAL_") && (strstr(name, "$I$") || strstr(name, ".I.")))
        return static_constructors;
    if (starts(name, "_$_") || starts(name, "_._")) {
        const char *rest = name + 3;
        const char *innermost = NULL;
        const char *scopes = take_class(heap, &rest, &innermost);
        return scopes && !*rest ? rt_format(heap, "%s~%s", scopes, innermost) : name;
    }
    const char *found = NULL;
    for (const char *mark = strlen(name) <= LONGEST_NAME ? name : "";
         !found && (mark = strstr(mark, "__")); mark++)
        found = name_before(heap, name, mark);
    return found ? found : name;
}
