/* DMA channel 2: lists and images to the GPU, images from it, and the rule `dma-race`. The bus's
 * pace is fitted to a console's logs of ps1-tests' dma/chopping and dma/chain-looping. */
#include "machines/playstation/playstation.h"

enum { CHCR = 0x1F8010A8 };
enum { FROM_RAM = 1, BACKWARDS = 2, SYNC_SHIFT = 9, SYNC_AT_ONCE = 0, SYNC_LIST = 2 };
enum { ADDRESS = 0xFFFFFF, END_OF_LIST = 0x800000, RAM_WORDS = PS_RAM_BYTES / R3000_WORD };
enum { LONGEST_PARCEL = 256, LONGEST_ROW = 32 };
/* The processor's loss is taken in lumps of about a line, each as its words start to go. */
enum { LUMP = 2048 };
/* A race is close if it is lost by less than this part of the time that the words had to wait. */
enum { CLOSE_RACE = 4 };
/* Longer than the 240 fields after which libgpu gives a transfer up. */
enum { ASTRAY_SECONDS = 6 };

static uint32_t word_number(uint32_t address)
{
    return address / R3000_WORD % RAM_WORDS;
}

/* The flags of eight words are changed at once. Those that follow RAM's are left as they are. */
RT_INLINE void flag(ps *board, const ps_parcel *parcel, bool is_in_flight)
{
    static const uint8_t ramp[16] = {PS_IN_FLIGHT, PS_IN_FLIGHT, PS_IN_FLIGHT, PS_IN_FLIGHT,
                                     PS_IN_FLIGHT, PS_IN_FLIGHT, PS_IN_FLIGHT, PS_IN_FLIGHT};
    uint8_t *flags = &board->flags[parcel->first_word];
    for (int32_t left = parcel->words; left > 0; left -= 8, flags += 8) {
        uint64_t eight = 0;
        uint64_t bits = 0;
        memcpy(&eight, flags, sizeof eight);
        memcpy(&bits, &ramp[8 - RT_MIN(left, 8)], sizeof bits);
        eight = is_in_flight ? eight | bits : eight & ~bits;
        memcpy(flags, &eight, sizeof eight);
    }
}

RT_INLINE void add_parcel(ps *board, uint32_t first, uint32_t words, uint32_t stolen, rt_cycle time)
{
    ps_gpu_dma *dma = &board->state.gpu_dma;
    ps_parcel parcel = {first, (uint16_t)RT_MIN(words, RAM_WORDS - first), (uint16_t)stolen,
                        (uint32_t)(time - dma->planned_at)};
    dma->parcels[dma->count++] = parcel;
    flag(board, &parcel, true);
}

RT_INLINE void send_words(ps_state *state, uint32_t first, uint32_t count, rt_cycle time)
{
    uint32_t before_end = RT_MIN(count, RAM_WORDS - first);
    ps_gpu_send(&state->gpu, &state->memory_words[first], before_end, time);
    if (RT_UNLIKELY(count > before_end))
        ps_gpu_send(&state->gpu, state->memory_words, count - before_end, time);
}

/* Each node is read as soon as the GPU has taken the last one from its FIFO. */
static rt_cycle plan_list(ps *board, rt_cycle time, rt_cycle horizon)
{
    ps_state *state = &board->state;
    ps_gpu_dma *dma = &state->gpu_dma;
    const uint32_t *ram = state->memory_words;
    uint32_t address = dma->address;
    do {
        uint32_t at = word_number(address);
        uint32_t header = ram[at];
        uint32_t words = header >> 24;
        time = RT_MAX(time, state->gpu.taken_at);
        if (words) {
            add_parcel(board, at, 1 + words, PS_DMA_GAP_STOLEN + ps_dma_word_cycles(words), time);
            time += PS_DMA_GAP_CYCLES + ps_dma_word_cycles(words);
            send_words(state, (at + 1) % RAM_WORDS, words, time);
        } else {
            /* Most of an ordering table is empty entries, each linked to the one below. */
            uint32_t nodes = 1;
            uint32_t most = RT_MIN(at + 1, LONGEST_ROW);
            for (address &= ~END_OF_LIST;
                 nodes < most && header == address - R3000_WORD && !(ram[at - nodes] >> 24);
                 nodes++) {
                address -= R3000_WORD;
                header = ram[at - nodes];
            }
            add_parcel(board, at + 1 - nodes, nodes, nodes * PS_DMA_GAP_STOLEN, time);
            time += (rt_cycle)nodes * PS_DMA_GAP_CYCLES;
        }
        address = header & ADDRESS;
    } while (!(address & END_OF_LIST) && dma->count < PS_PARCELS && time < horizon);
    dma->address = address;
    dma->is_all_planned = address & END_OF_LIST;
    return time;
}

static void move_block(ps *board, uint32_t first, uint32_t words, uint32_t stolen, rt_cycle time)
{
    ps_state *state = &board->state;
    if (state->gpu_dma.control & FROM_RAM) {
        add_parcel(board, first, words, stolen, time);
        send_words(state, first, words, time);
        return;
    }
    add_parcel(board, first, 0, stolen, time);
    for (uint32_t i = 0; i < words; i++)
        state->memory_words[first + i] = ps_gpu_read(&state->gpu, time);
    ps_ram_changed(board, first * R3000_WORD, words * R3000_WORD);
}

static rt_cycle plan_blocks(ps *board, rt_cycle time, rt_cycle horizon)
{
    ps_state *state = &board->state;
    ps_gpu_dma *dma = &state->gpu_dma;
    bool is_backwards = dma->control & BACKWARDS;
    while (dma->words_left && dma->count < PS_PARCELS && time < horizon) {
        uint32_t first = word_number(dma->address);
        uint32_t most = is_backwards ? 1 : RT_MIN(RAM_WORDS - first, LONGEST_PARCEL);
        uint32_t words = (uint32_t)RT_MIN(dma->words_left, most);
        ps_dma_cost cost = ps_dma_bus_cycles(&state->dma.channels[PS_DMA_GPU], words);
        move_block(board, first, words, cost.stolen, time);
        rt_cycle taken = dma->control & FROM_RAM ? state->gpu.taken_at : state->gpu.busy_until;
        time = RT_MAX(time + cost.cycles, taken);
        /* In small blocks the bus is the slower, and the GPU cannot be done before it. */
        state->gpu.busy_until = RT_MAX(state->gpu.busy_until, time);
        dma->words_left -= words;
        dma->address = (dma->address + (is_backwards ? -words : words) * R3000_WORD) & ADDRESS;
    }
    dma->blocks = (uint32_t)((dma->words_left + dma->block_words - 1) / dma->block_words);
    dma->is_all_planned = !dma->words_left;
    return time;
}

static void report_endless_list(ps *board)
{
    rt_fault *fault =
        rt_machine_fault(&board->machine, RT_RULE_DMA_RACE, RT_ERROR, board->state.gpu_dma.origin);
    if (!fault)
        return;
    fault->cause = "unbuilt";
    rt_describe_fault(
        fault, "Clear each ordering table (ClearOTagR) before its first use.",
        "The list that DMA sent to the GPU had not been built. It leads to address 0, "
        "which leads to itself, so it never ends and the GPU draws nothing more.");
}

/* Links that were never set lead to address 0, and what a BIOS leaves there leads back to it. Some
 * libraries stop such a transfer in the end. */
static void check_list_end(ps *board)
{
    ps_gpu_dma *dma = &board->state.gpu_dma;
    if ((dma->control >> SYNC_SHIFT & 3) != SYNC_LIST || dma->is_all_planned ||
        dma->parcels[dma->count - 1].first_word || word_number(dma->address)) {
        dma->astray_since = RT_NEVER;
    } else if (dma->astray_since == RT_NEVER) {
        dma->astray_since = dma->planned_at;
        report_endless_list(board);
    } else if (dma->planned_at - dma->astray_since > (rt_cycle)ASTRAY_SECONDS * PS_HZ) {
        ps_stop(board,
                "it hung: a list that it sent to the GPU was never built, and DMA has gone round "
                "address 0 for %d seconds",
                ASTRAY_SECONDS);
    }
}

static void plan(ps *board, rt_cycle from)
{
    ps_gpu_dma *dma = &board->state.gpu_dma;
    /* Far behind as the GPU may be, a parcel's time stays within its 32 bits. */
    dma->planned_at = RT_MAX(from, board->state.gpu.taken_at);
    rt_cycle horizon = dma->planned_at + 2 * (rt_cycle)board->state.video.period;
    dma->count = dma->sent = dma->paid = 0;
    ps_prepare_gpu(board);
    dma->plan_end = (dma->control >> SYNC_SHIFT & 3) == SYNC_LIST
                        ? plan_list(board, dma->planned_at, horizon)
                        : plan_blocks(board, dma->planned_at, horizon);
    dma->due = dma->planned_at;
    check_list_end(board);
    ps_follow_gpu(board, dma->origin);
}

static void retire(ps *board, rt_cycle until)
{
    ps_gpu_dma *dma = &board->state.gpu_dma;
    uint32_t sent = dma->sent;
    for (; sent < dma->count && dma->planned_at + dma->parcels[sent].time <= until; sent++)
        flag(board, &dma->parcels[sent], false);
    dma->sent = sent;
}

void ps_gpu_dma_start(ps *board, uint32_t madr, uint32_t bcr, uint32_t chcr)
{
    ps_gpu_dma *dma = &board->state.gpu_dma;
    if (board->machine.video)
        rt_log_video_write(board->machine.video,
                           (rt_video_write){board->state.now, CHCR, chcr, PS_PART_DMA});
    retire(board, RT_NEVER);
    uint32_t blocks =
        (chcr >> SYNC_SHIFT & 3) == SYNC_AT_ONCE ? 1 : ((bcr >> 16) - 1) % 0x10000 + 1;
    dma->block_words = (bcr - 1) % 0x10000 + 1;
    dma->words_left = (uint64_t)blocks * dma->block_words;
    dma->address = madr & ADDRESS;
    dma->blocks = bcr >> 16;
    dma->control = chcr;
    dma->origin = ps_location(board->instruction);
    dma->is_running = true;
    dma->astray_since = RT_NEVER;
    plan(board, board->state.now);
}

void ps_gpu_dma_stop(ps *board)
{
    ps_state *state = &board->state;
    ps_gpu_dma *dma = &state->gpu_dma;
    retire(board, state->now);
    /* What has not gone has been drawn all the same, but takes no more time. */
    if (dma->is_running && dma->sent < dma->count) {
        const ps_parcel *next = &dma->parcels[dma->sent];
        state->gpu.taken_at = state->gpu.busy_until = dma->planned_at + next->time;
        dma->address = next->first_word * R3000_WORD;
    }
    retire(board, RT_NEVER);
    dma->is_running = false;
}

void ps_run_gpu_dma(ps *board)
{
    ps_gpu_dma *dma = &board->state.gpu_dma;
    if (dma->paid == dma->count) {
        retire(board, RT_NEVER);
        dma->is_running = !dma->is_all_planned;
        if (dma->is_running)
            plan(board, dma->due);
        else
            ps_dma_finish(board, PS_DMA_GPU);
        return;
    }
    uint32_t stolen = 0;
    while (dma->paid < dma->count && stolen < LUMP)
        stolen += dma->parcels[dma->paid++].stolen;
    dma->due =
        dma->paid < dma->count ? dma->planned_at + dma->parcels[dma->paid].time : dma->plan_end;
    ps_steal(board, stolen);
}

void ps_restore_gpu_dma(ps *board)
{
    ps_gpu_dma *dma = &board->state.gpu_dma;
    for (uint32_t word = 0; word < RAM_WORDS; word += LONGEST_PARCEL)
        flag(board, &(ps_parcel){.first_word = word, .words = LONGEST_PARCEL}, false);
    for (uint32_t i = dma->sent; i < dma->count; i++)
        flag(board, &dma->parcels[i], true);
}

static void report_race(ps *board, uint32_t word)
{
    const ps_gpu_dma *dma = &board->state.gpu_dma;
    const ps_parcel *parcel = &dma->parcels[dma->sent];
    while (parcel + 1 < dma->parcels + dma->count && word - parcel->first_word >= parcel->words)
        parcel++;
    rt_cycle early = dma->planned_at + parcel->time - board->state.now;
    /* Timing is modelled, so the loser of a close race is in doubt. */
    rt_severity severity = early * CLOSE_RACE > parcel->time ? RT_ERROR : RT_WARNING;
    rt_fault *fault = rt_machine_fault(&board->machine, RT_RULE_DMA_RACE, severity,
                                       ps_location(board->instruction));
    if (!fault)
        return;
    bool is_list = (dma->control >> SYNC_SHIFT & 3) == SYNC_LIST;
    fault->cause = is_list ? "list" : "image";
    rt_describe_fault(fault,
                      is_list ? "Build each frame in a second ordering table and packet buffer, or "
                                "wait for the GPU (DrawSync) first."
                              : "Wait for the GPU (DrawSync) before using the buffer again.",
                      "$%08X was changed %u cycles before DMA would read it, as part of %s that it "
                      "was sending to the GPU.",
                      ps_address_of(word * R3000_WORD), (unsigned)early,
                      is_list ? "an ordering table or packet" : "an image");
}

void ps_check_dma_race(ps *board, rt_location location, uint32_t bytes)
{
    const ps_gpu_dma *dma = &board->state.gpu_dma;
    if (dma->sent == dma->count || !(dma->control & FROM_RAM))
        return;
    retire(board, board->state.now);
    for (uint32_t word = location / R3000_WORD; word * R3000_WORD < location + bytes; word++) {
        if (board->flags[word] & PS_IN_FLIGHT) {
            report_race(board, word);
            return;
        }
    }
}
