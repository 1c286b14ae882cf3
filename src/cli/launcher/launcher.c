/* `play` on Linux, where SDL2 brings some fifty libraries with it. Loading them would add
 * milliseconds to every run, so the window is in a second program, beside this one. */
#include "cli/arguments.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const char window_program[] = "rastertime-play";

int play(const arguments *parsed, rt_error *error)
{
    char path[FILENAME_MAX + sizeof window_program] = "";
    if (readlink("/proc/self/exe", path, FILENAME_MAX - 1) > 0) {
        memcpy(strrchr(path, '/') + 1, window_program, sizeof window_program);
        execv(path, parsed->words);
    }
    (void)FAIL(error, "play: %s, which is built with this command, must be in its folder: %s",
               window_program, strerror(errno));
    return EXIT_BAD_INPUT;
}
