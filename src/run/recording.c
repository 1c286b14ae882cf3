/* The log of a run's presses, as a script: one line for each time that a button went down. */
#include "run/input.h"

static bool is_down(const rt_input *input, size_t index, unsigned bit)
{
    return input->presses.items[index].buttons.words[bit / 64] >> bit % 64 & 1;
}

void rt_write_presses(const rt_input *input, const rt_machine_type *type, FILE *out)
{
    const rt_press *presses = input->presses.items;
    fprintf(out, "clock %s\n\n", input->counts_frames ? "frames" : "fields");
    for (size_t i = 0; i < input->presses.count; i++) {
        for (unsigned bit = 0; type->buttons[bit]; bit++) {
            if (!is_down(input, i, bit) || (i && is_down(input, i - 1, bit)))
                continue;
            size_t up = i + 1;
            while (up < input->presses.count && is_down(input, up, bit))
                up++;
            fprintf(out, "at %u press %s for %u\n", presses[i].tick, type->buttons[bit],
                    (up < input->presses.count ? presses[up].tick : input->ticks) -
                        presses[i].tick);
        }
    }
    fprintf(out, "at %u end\n", input->ticks);
}
