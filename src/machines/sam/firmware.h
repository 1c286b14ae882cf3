/* The SAM's ROM, and where SimCoupe keeps it. For the descriptor alone. */
#ifndef RT_MACHINES_SAM_FIRMWARE_H
#define RT_MACHINES_SAM_FIRMWARE_H

#include "machines/sam/sam.h"

static const rt_firmware_image sam_images[] = {
    {0, 0x0B7E3585, "ROM 3.1"}, {0, 0xE535C25D, "ROM 3.0"}, {0, 0xDDADD358, "ROM 2.5"},
    {0, 0xBB23FEE4, "ROM 2.4"}, {0, 0xF6804B46, "ROM 2.1"}, {0, 0xEAF32054, "ROM 2.0"}};
static const char *const sam_folders[] = {"samcoupe.rom",
                                          "../share/simcoupe",
                                          "~/.local/share/simcoupe",
                                          "/usr/local/share/simcoupe",
                                          "/usr/share/simcoupe",
                                          NULL};

#define SAM_FIRMWARE                                                                               \
    {                                                                                              \
        .part_count = 1, .parts = {{"sam", SAM_ROM_BYTES, .mixes = false}}, .images = sam_images,  \
        .image_count = RT_COUNT(sam_images), .emulator_folders = sam_folders,                      \
        .emulator = "simcoupe"                                                                     \
    }

#endif
