/* Finding a program's source files, and reading their lines. */
#include "analysis/source.h"

#include "core/lines.h"

#include <string.h>

/* It is looked for where it was built; then from each symbol file's folder, the one above that and
 * the current one, and in their `src`. */
static bool find_source(const rt_symbols *symbols, const char *name, rt_heap *heap, rt_file *file)
{
    static const char *const folders[] = {"", "src/", "../", "../src/"};
    const char *path = rt_portable_path(rt_format(heap, "%s", name));
    const char *built_at = rt_source_path(symbols, name);
    rt_error ignored;
    if (built_at && built_at != rt_base_name(built_at) &&
        rt_read_file(heap, rt_path_beside(heap, symbols->paths.items[0], built_at), file, &ignored))
        return true;
    for (size_t i = 0; i <= symbols->paths.count; i++) {
        const char *anchor = i < symbols->paths.count ? symbols->paths.items[i] : "";
        for (size_t k = 0; k < RT_COUNT(folders); k++) {
            const char *folder = rt_path_beside(heap, anchor, folders[k]);
            if (rt_read_file(heap, rt_path_beside(heap, folder, path), file, &ignored))
                return true;
        }
    }
    return false;
}

static const char *without_tabs(const char *line, rt_heap *heap)
{
    enum { TAB_COLUMNS = 4 };
    char *text = RT_NEW(heap, char, strlen(line) * TAB_COLUMNS + 1);
    for (size_t length = 0; *line; line++)
        do
            text[length++] = (char)(*line == '\t' ? ' ' : *line);
        while (*line == '\t' && length % TAB_COLUMNS);
    rt_make_printable(text);
    return text;
}

rt_source rt_read_source(const rt_symbols *symbols, const char *name, uint32_t last, rt_heap *heap)
{
    rt_source source = {0};
    rt_file file;
    rt_lines lines;
    rt_error ignored;
    if (!find_source(symbols, name, heap, &file) || !rt_open_lines(&lines, &file, 0, &ignored))
        return source;
    for (const char *text; (text = rt_take_line(&lines));)
        *RT_PUSH(heap, source) = without_tabs(text, heap);
    return source.count < last ? (rt_source){0} : source;
}
