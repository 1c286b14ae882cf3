/* Files that are given for a program, but only hold one or stand in for one. */
#include "run/run.h"

#include "core/bytes.h"

bool rt_check_unwrapped(const rt_file *file, rt_error *error)
{
    static const char web_page[] = "a web page; download the file itself";
    static const struct {
        const char *start, *what;
    } wrappings[] = {
        {"PK\3\4", "a zip archive; unpack the program from it"},
        {"7z\xBC\xAF\x27\x1C", "a 7z archive; unpack the program from it"},
        {"Rar!\x1A\x07", "a RAR archive; unpack the program from it"},
        {"MComprHD", "a CHD image; convert it to BIN and CUE, as `chdman extractcd` does"},
        {"version https://git-lfs", "a pointer of Git LFS; fetch the file with `git lfs pull`"},
        {"<!DOCTYPE html", web_page},
        {"<!doctype html", web_page},
    };
    size_t blank = 0;
    while (blank < file->size && file->bytes[blank] == '\n')
        blank++;
    for (size_t i = 0; i < RT_COUNT(wrappings); i++)
        if (rt_has_text_at(file, blank, wrappings[i].start))
            return RT_FAIL(error, "%s: this is %s", file->path, wrappings[i].what);
    return true;
}
