/* Users' files, read whole. */
#include "core/file.h"

#include "core/host.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

bool rt_read_file(rt_heap *heap, const char *path, rt_file *file, rt_error *error)
{
    uint64_t size = 0;
    if (!rt_file_size(path, &size, error))
        return false;
    if (size > RT_MAX_FILE_BYTES)
        return RT_FAIL(error, "%s: larger than the limit of %d MiB", path, RT_MAX_FILE_BYTES >> 20);
    *file = (rt_file){path, rt_resize(heap, NULL, (size_t)size + 1, 1), (size_t)size};
    file->bytes[size] = 0;
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return RT_FAIL(error, "%s: %s", path, strerror(errno));
    bool whole = fread(file->bytes, 1, file->size, stream) == file->size;
    fclose(stream);
    return whole || RT_FAIL(error, "%s: could not be read to its end", path);
}

const char *rt_base_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\')
        name--;
    return name;
}

const char *rt_extension(const char *path)
{
    const char *dot = strrchr(rt_base_name(path), '.');
    return dot ? dot : path + strlen(path);
}

char *rt_portable_path(char *path)
{
    for (char *separator = path; (separator = strchr(separator, '\\'));)
        *separator = '/';
    return path;
}

const char *rt_path_beside(rt_heap *heap, const char *file, const char *path)
{
    bool is_absolute = *path == '/' || (*path && path[1] == ':');
    return rt_format(heap, "%.*s%s", is_absolute ? 0 : (int)(rt_base_name(file) - file), file,
                     path);
}

/* The name in a folder that is this one, or else differs from it only in case. */
static const char *spelling_in(rt_heap *heap, const char *folder, const char *name)
{
    const char *found = name;
    for (const char *const *each = rt_list_files(heap, rt_format(heap, "%s.", folder)); *each;
         each++) {
        if (strcmp(rt_base_name(*each), name) == 0)
            return name;
        if (rt_same_word(rt_base_name(*each), name))
            found = rt_base_name(*each);
    }
    return found;
}

/* Whether a file exists, and is not below a folder once links are followed. */
static bool leads_outside(rt_heap *heap, const char *folder, const char *path)
{
    char top[FILENAME_MAX];
    char real[FILENAME_MAX];
    if (!rt_real_path(path, real))
        return false;
    if (!rt_real_path(rt_format(heap, "%s.", folder), top))
        return true;
    size_t length = strlen(rt_portable_path(top));
    length -= top[length - 1] == '/';
    return strncmp(rt_portable_path(real), top, length) != 0 ||
           (real[length] && real[length] != '/');
}

const char *rt_find_within(rt_heap *heap, const char *file, const char *path, const char *top)
{
    enum { LONGEST_PATH = 1024 };
    const char *folder = rt_path_beside(heap, file, "");
    const char *found = folder;
    if (*path == '/' || *path == '\\' || (*path && path[1] == ':') || strlen(path) > LONGEST_PATH)
        return NULL;
    while (*path) {
        size_t length = strcspn(path, "/\\");
        const char *name = rt_format(heap, "%.*s", (int)length, path);
        path += length;
        if (strcmp(name, "..") == 0 && !top)
            return NULL;
        found = rt_format(heap, "%s%s%s", found, spelling_in(heap, found, name), *path ? "/" : "");
        path += strspn(path, "/\\");
    }
    return leads_outside(heap, top ? rt_format(heap, "%s/", top) : folder, found) ? NULL : found;
}

bool rt_same_word(const char *a, const char *b)
{
    for (; tolower((unsigned char)*a) == tolower((unsigned char)*b); a++, b++)
        if (!*a)
            return true;
    return false;
}
