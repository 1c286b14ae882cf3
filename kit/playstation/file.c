/* Files on the disc, through the kernel's driver. That reads only whole sectors, and as many as it
 * is asked for, so the size is taken from the open file's control block. */
#include "hardware.h"

enum { READ_ONLY = 1, NAME_BYTES = 128 };

typedef struct kit_control_block {
    unsigned before[8];
    long size;
    unsigned after[2];
} kit_control_block;

#define CONTROL_BLOCKS (*(const volatile kit_control_block *volatile *)0x80000140)

static char *kit_append(char *name, const char *text, const char *limit)
{
    for (; *text && name < limit; ++text)
        *name++ = (char)(*text == '/'                   ? '\\'
                         : *text >= 'a' && *text <= 'z' ? *text - 'a' + 'A'
                                                        : *text);
    return name;
}

static int kit_open_on_disc(const char *path)
{
    char name[NAME_BYTES] = "cdrom:\\";
    const char *limit = name + NAME_BYTES - 1;
    char *end = kit_append(name + sizeof "cdrom:", path + (*path == '/' || *path == '\\'), limit);
    return kit_append(end, ";1", limit) == limit ? -1 : kit_open(name, READ_ONLY);
}

long kit_load_file(const char *path, void *buffer, long room)
{
    kit_pause();
    int file = kit_open_on_disc(path);
    if (file < 0)
        return KIT_NO_FILE;
    long size = CONTROL_BLOCKS[file].size;
    long sectors_size = (size + KIT_SECTOR_BYTES - 1) & -KIT_SECTOR_BYTES;
    if (sectors_size > room)
        size = KIT_NO_ROOM;
    else if (size && kit_read(file, buffer, sectors_size) < size)
        size = KIT_READ_FAILED;
    kit_close(file);
    return size;
}
