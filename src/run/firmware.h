/* Finding a machine's firmware. docs/firmware.md says where it is looked for. */
#ifndef RT_RUN_FIRMWARE_H
#define RT_RUN_FIRMWARE_H

#include "machines/machine.h"

/* `given` is a file or folder that comes before all others, or NULL. Finding none is no failure:
 * the machine says whether it can do without. */
bool rt_find_firmware(rt_heap *heap, const rt_machine_type *type, const char *given,
                      rt_firmware *firmware, rt_error *error);

#endif
