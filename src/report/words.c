/* What every report calls things. */
#include "report/words.h"

const rt_word rt_time_words[RT_TIME_KINDS] = {
    [RT_TIME_CODE] = {"code", "code"},       [RT_TIME_INTERRUPTS] = {"interrupts", "interrupts"},
    [RT_TIME_STOLEN] = {"stolen", "stolen"}, [RT_TIME_DEVICE_WAIT] = {"device_wait", "device wait"},
    [RT_TIME_IDLE] = {"idle", "idle"},
};

const rt_word rt_pause_words[RT_PAUSE_REASONS] = {
    [RT_PAUSE_START_UP] = {"start-up", "start-up"},
    [RT_PAUSE_DISPLAY_OFF] = {"display-off", "display off"},
    [RT_PAUSE_PLAYER] = {"player", "waiting for the player"},
    [RT_PAUSE_LONG_WAIT] = {"long-wait", "long waits"},
    [RT_PAUSE_STALL] = {"stall", "stalled"},
};

const rt_word rt_origin_words[RT_ORIGINS] = {
    [RT_ORIGIN_WRITTEN] = {"written", "last written by"},
    [RT_ORIGIN_CHANGED] = {"changed", "last changed by"},
    [RT_ORIGIN_UNCHANGED] = {"unchanged", "unchanged since the run began"},
    [RT_ORIGIN_NOT_RAM] = {"not-ram", "not in the processor's RAM"},
    [RT_ORIGIN_OUTSIDE] = {"outside",
                           "put there by no instruction: a transfer, a load or the script"},
    [RT_ORIGIN_UNKNOWN] = {"unknown", "its writer is not known"},
};

const char *const rt_path_kind_keys[] = {[RT_PATH_CALL] = "call",
                                         [RT_PATH_WAIT] = "wait",
                                         [RT_PATH_DEVICE_WAIT] = "wait",
                                         [RT_PATH_STOLEN] = "stolen"};

const char *rt_path_name(const rt_run_result *run, uint32_t path)
{
    const rt_path_result *info = &run->paths.items[path];
    return info->kind == RT_PATH_CALL     ? run->functions.items[info->function].name
           : info->thief                  ? info->thief
           : info->kind == RT_PATH_STOLEN ? "(stolen)"
                                          : "(wait)";
}

void rt_write_escaped(const char *text, void (*escape)(char character, FILE *out), FILE *out)
{
    for (; *text; text++)
        escape(*text, out);
}
