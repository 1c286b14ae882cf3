/* The one file that uses POSIX. */
#include "core/host.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool rt_file_size(const char *path, uint64_t *size, rt_error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return RT_FAIL(error, "%s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        return RT_FAIL(error, "%s: not a file", path);
    *size = (uint64_t)status.st_size;
    return true;
}

bool rt_same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    if (stat(a, &first) != 0 || stat(b, &second) != 0)
        return false;
    /* Windows has no inode numbers. */
    return first.st_ino ? first.st_dev == second.st_dev && first.st_ino == second.st_ino
                        : strcmp(a, b) == 0;
}

bool rt_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}
