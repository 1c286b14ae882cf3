/* Files that are written whole or not at all. */
#include "core/output.h"

#include "core/file.h"
#include "core/host.h"

#include <errno.h>
#include <string.h>

/* Another run may be writing in the same folder. */
static FILE *open_draft(rt_output *output)
{
    enum { MOST_DRAFTS = 1000 };
    int folder = (int)(rt_base_name(output->target) - output->target);
    FILE *stream = NULL;
    errno = EEXIST;
    for (unsigned number = 0; !stream && errno == EEXIST && number < MOST_DRAFTS; number++) {
        snprintf(output->draft, sizeof output->draft, "%.*s.rastertime-%u.part", folder,
                 output->target, number);
        stream = rt_create_file(output->draft, output->target);
    }
    return stream;
}

bool rt_start_output(rt_output *output, const char *path, rt_error *error)
{
    output->path = path;
    output->draft[0] = 0;
    if (!rt_real_path(path, output->target))
        snprintf(output->target, sizeof output->target, "%s", path);
    output->stream = rt_is_stream(path) ? fopen(path, "ab") : open_draft(output);
    return output->stream || RT_FAIL(error, "%s: %s", path, strerror(errno));
}

bool rt_finish_output(rt_output *output, bool is_written, rt_error *error)
{
    is_written &= !ferror(output->stream);
    is_written &= fclose(output->stream) == 0;
    if (is_written && (!output->draft[0] || rt_replace_file(output->draft, output->target)))
        return true;
    rt_set_error(error, "%s: %s", output->path, strerror(errno));
    if (output->draft[0])
        remove(output->draft);
    return false;
}

bool rt_try_output(const char *path, rt_error *error)
{
    rt_output output;
    if (!rt_start_output(&output, path, error))
        return false;
    rt_finish_output(&output, false, &(rt_error){""});
    return true;
}

bool rt_write_file(const char *path, const void *bytes, size_t size, rt_error *error)
{
    rt_output output;
    return rt_start_output(&output, path, error) &&
           rt_finish_output(&output, fwrite(bytes, 1, size, output.stream) == size, error);
}
