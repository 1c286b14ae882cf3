/* The serial ports, and the digital pad. */
#include "machines/playstation/pads.h"

#include <string.h>

enum { DATA = 0, STATUS = 4, MODE = 8, CONTROL = 10, BAUD = 14 };
enum {
    STATUS_CAN_SEND = 0x001,
    STATUS_HAS_RECEIVED = 0x002,
    STATUS_IDLE = 0x004,
    STATUS_ACKNOWLEDGE = 0x080,
    STATUS_CLEAR_TO_SEND = 0x100,
    STATUS_REQUEST = 0x200
};
enum {
    CONTROL_SEND = 0x0001,
    CONTROL_SELECT = 0x0002,
    CONTROL_RECEIVE_ONE = 0x0004,
    CONTROL_CLEAR_REQUEST = 0x0010,
    CONTROL_RESET = 0x0040,
    CONTROL_ON_SENT = 0x0400,
    CONTROL_ON_RECEIVED = 0x0800,
    CONTROL_ON_ACKNOWLEDGE = 0x1000,
    CONTROL_PORT_2 = 0x2000,
    CONTROL_KEPT = 0x3FAF
};
enum { PAD_MODE_KEPT = 0x13F, LINK_MODE_KEPT = 0xFF };
enum { ACKNOWLEDGE_DELAY = 340, ACKNOWLEDGE_CYCLES = 100 };
enum { PAD_ADDRESS = 0x01, PAD_READ = 0x42, PAD_IGNORING = 0xFF, NO_ANSWER = 0xFF };

void ps_pads_hold(ps_serial *port, uint32_t buttons)
{
    static const uint8_t bits[PS_PAD_BUTTON_COUNT] = {4,  6,  7, 5,  14, 13, 15,
                                                      12, 10, 8, 11, 9,  3,  0};
    port->held = 0;
    for (unsigned i = 0; i < PS_PAD_BUTTON_COUNT; i++)
        port->held |= (buttons >> i & 1) << bits[i];
}

void ps_serial_start(ps_serial *port, bool is_link)
{
    uint16_t held = port->held;
    memset(port, 0, sizeof *port);
    port->due = port->byte_ends = port->acknowledge_starts = RT_NEVER;
    port->is_link = is_link;
    port->held = held;
}

static rt_cycle cycles_a_byte(const ps_serial *port)
{
    static const unsigned factors[] = {1, 1, 16, 64};
    unsigned bits = 5 + (port->mode >> 2 & 3) + (port->is_link ? 2 : 0);
    return bits * RT_MAX(port->baud * factors[port->mode & 3] & ~1U, 1);
}

static bool pad_is_selected(const ps_serial *port)
{
    return (port->control & (CONTROL_SELECT | CONTROL_PORT_2)) == CONTROL_SELECT;
}

/* The pad's half of an exchange. It acknowledges each byte after which it wants another. */
static uint8_t exchange_with_pad(ps_serial *port, rt_cycle now)
{
    const uint8_t answers[] = {NO_ANSWER, 0x41, 0x5A, (uint8_t)~port->held,
                               (uint8_t) ~(port->held >> 8)};
    unsigned step = port->pad_step;
    if (!pad_is_selected(port) || step >= sizeof answers)
        return NO_ANSWER;
    bool refuses = step < 2 && port->sending != (step ? PAD_READ : PAD_ADDRESS);
    port->pad_step = refuses ? PAD_IGNORING : step + 1;
    if (port->pad_step < sizeof answers)
        port->acknowledge_starts = now + ACKNOWLEDGE_DELAY;
    return answers[step];
}

static bool is_acknowledging(const ps_serial *port, rt_cycle now)
{
    return now < port->acknowledge_ends;
}

/* Starts the next byte and raises a request, if it is time to. */
static void settle(ps_serial *port, rt_cycle now)
{
    if (port->has_waiting && port->byte_ends == RT_NEVER && port->control & CONTROL_SEND) {
        port->sending = port->waiting;
        port->has_waiting = false;
        port->byte_ends = now + cycles_a_byte(port);
    }
    unsigned enough = 1U << (port->control >> 8 & 3);
    bool has_cause = (port->control & CONTROL_ON_SENT && !port->has_waiting) ||
                     (port->control & CONTROL_ON_RECEIVED && port->received_count >= enough) ||
                     (port->control & CONTROL_ON_ACKNOWLEDGE && is_acknowledging(port, now));
    port->interrupts |= has_cause && !port->is_requesting;
    port->is_requesting |= has_cause;
    port->due = RT_MIN(port->byte_ends, port->acknowledge_starts);
}

void ps_serial_on_due(ps_serial *port)
{
    rt_cycle now = port->due;
    if (now == port->acknowledge_starts) {
        port->acknowledge_starts = RT_NEVER;
        port->acknowledge_ends = now + ACKNOWLEDGE_CYCLES;
    } else {
        port->byte_ends = RT_NEVER;
        if (!port->is_link && port->control & (CONTROL_SELECT | CONTROL_RECEIVE_ONE)) {
            port->received_count += port->received_count < PS_SERIAL_FIFO_BYTES;
            port->received[port->received_count - 1] = exchange_with_pad(port, now);
            port->control &= ~CONTROL_RECEIVE_ONE;
        }
    }
    settle(port, now);
}

static uint32_t status(const ps_serial *port, rt_cycle now)
{
    return (port->has_waiting ? 0 : STATUS_CAN_SEND) |
           (port->received_count ? STATUS_HAS_RECEIVED : 0) |
           (port->has_waiting || port->byte_ends != RT_NEVER ? 0 : STATUS_IDLE) |
           (is_acknowledging(port, now) ? STATUS_ACKNOWLEDGE : 0) |
           (port->is_link ? STATUS_CLEAR_TO_SEND : 0) | (port->is_requesting ? STATUS_REQUEST : 0);
}

ps_reading ps_serial_read(const ps_serial *port, uint32_t offset, rt_cycle now)
{
    switch (offset) {
    case DATA:
        return ps_consumed_if(port->received_count, port->received[0] | port->received[1] << 8);
    case STATUS:
        return ps_holding(status(port, now),
                          is_acknowledging(port, now) ? port->acknowledge_ends : RT_NEVER);
    case MODE:
        return ps_steady(port->mode);
    case CONTROL:
        return ps_steady(port->control);
    case BAUD:
        return ps_steady(port->baud);
    default:
        return ps_steady(0);
    }
}

/* The last byte stays, and is what an empty FIFO gives. */
void ps_serial_take(ps_serial *port)
{
    memmove(port->received, port->received + 1, --port->received_count);
}

static void write_control(ps_serial *port, uint16_t value)
{
    if (value & CONTROL_RESET) {
        ps_serial_start(port, port->is_link);
        return;
    }
    port->control = value & CONTROL_KEPT;
    if (value & CONTROL_CLEAR_REQUEST)
        port->is_requesting = false;
    if (!pad_is_selected(port)) {
        port->pad_step = 0;
        port->acknowledge_starts = RT_NEVER;
    }
}

void ps_serial_write(ps_serial *port, uint32_t offset, uint16_t value, rt_cycle now)
{
    switch (offset) {
    case DATA:
        port->waiting = (uint8_t)value;
        port->has_waiting = true;
        break;
    case MODE:
        port->mode = value & (port->is_link ? LINK_MODE_KEPT : PAD_MODE_KEPT);
        break;
    case CONTROL:
        write_control(port, value);
        break;
    case BAUD:
        port->baud = value;
        break;
    default:
        break;
    }
    settle(port, now);
}
