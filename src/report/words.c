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
