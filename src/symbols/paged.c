/* Symbols that have an address and no page, on a machine that can put any page at any address. */
#include "symbols/readers.h"

enum { PAGE_BYTES = 0x4000, ADDRESSES = RT_PAGELESS_END - RT_PAGELESS };

rt_location rt_location_for(const rt_symbols *symbols, rt_place place)
{
    if (place.bank == RT_ANY_BANK && symbols->has_pages)
        return place.address < ADDRESSES ? RT_PAGELESS + place.address : RT_NOWHERE;
    place.bank = place.bank == RT_ANY_BANK ? 0 : place.bank;
    return symbols->machine->type->location_of(symbols->machine, place);
}

rt_location rt_location_now(const rt_machine *machine, rt_location location)
{
    return rt_is_pageless(location) ? machine->type->location_of(
                                          machine, (rt_place){RT_ANY_BANK, location - RT_PAGELESS})
                                    : location;
}

static rt_cell cell_at(const rt_symbols *symbols, uint32_t address)
{
    return symbols->peek(symbols->peeked, address);
}

/* A program's names are not for the firmware that was at their addresses before it, nor for other
 * code that it pages in over itself. */
static uint32_t named_address(const rt_symbols *symbols, uint32_t address)
{
    return cell_at(symbols, address).is_ram && rt_is_program_at(symbols, address) ? address
                                                                                  : ADDRESSES;
}

void rt_bind_address(rt_symbols *symbols, rt_location location, uint32_t address)
{
    if (symbols->has_pages && rt_map_get(&symbols->bound, location) == RT_NONE)
        rt_map_put(symbols->heap, &symbols->bound, location, named_address(symbols, address));
}

/* For a location that has not been used yet: where it is mapped now, and has a name if its page is
 * mapped twice; or else where its page has been. */
static uint32_t likely_address(const rt_symbols *symbols, rt_location location)
{
    const rt_machine *machine = symbols->machine;
    if (machine->type->routine_name && machine->type->routine_name(machine, location))
        return ADDRESSES;
    uint32_t likely = machine->type->place_of(machine, location).address;
    for (uint32_t address = likely % PAGE_BYTES; address < ADDRESSES; address += PAGE_BYTES) {
        if (cell_at(symbols, address).location != location)
            continue;
        likely = named_address(symbols, address);
        if (rt_map_get(&symbols->best, RT_PAGELESS + address) != RT_NONE)
            break;
    }
    return likely;
}

rt_location rt_pageless_form(const rt_symbols *symbols, rt_location location)
{
    if (!symbols->has_pages || location >= symbols->machine->location_count)
        return RT_NOWHERE;
    uint32_t address = rt_map_get(&symbols->bound, location);
    address = address == RT_NONE ? likely_address(symbols, location) : address;
    return address < ADDRESSES ? RT_PAGELESS + address : RT_NOWHERE;
}

bool rt_page_has_moved(const rt_symbols *symbols, rt_location before, rt_location after)
{
    const rt_machine *machine = symbols->machine;
    uint32_t first = rt_map_get(&symbols->bound, before);
    uint32_t second = rt_map_get(&symbols->bound, after);
    return first < ADDRESSES && second < ADDRESSES && first / PAGE_BYTES != second / PAGE_BYTES &&
           machine->type->place_of(machine, before).bank ==
               machine->type->place_of(machine, after).bank;
}
