/* A crash's explanation, and the writers of a watched place, for a terminal. */
#include "report/page.h"

#include <string.h>

enum { CALLERS_SHOWN = 8, WRITERS_SHOWN = 20 };

static void write_act(const rt_page *on, const rt_act *act)
{
    if (*act->instruction == '(')
        fprintf(on->out, "the %.*s at ", (int)strlen(act->instruction) - 2, act->instruction + 1);
    else
        fprintf(on->out, "`%s` at ", act->instruction);
    rt_write_place(on, &act->where);
    if (act->where.file)
        fprintf(on->out, " (%s)", rt_source_of(&act->where).text);
}

static void write_stack(const rt_page *on, const rt_stack *stack)
{
    size_t shown = on->style.all ? stack->count : RT_MIN(stack->count, CALLERS_SHOWN);
    for (size_t i = 0; i < shown; i++)
        fprintf(on->out, "%s%s", i ? " < " : "", stack->items[i]);
    if (shown < stack->count)
        fprintf(on->out, " < and %zu more", stack->count - shown);
    fputs(stack->count ? "\n" : "not known\n", on->out);
}

static void write_memory(const rt_page *on, const rt_where *where)
{
    if (where->symbol)
        fprintf(on->out, "%s (", where->symbol);
    if (where->place.bank)
        fputs(rt_text_of_place(where->place).text, on->out);
    else
        fprintf(on->out, "$%04X", where->place.address);
    fputs(where->symbol ? ")" : "", on->out);
}

static void write_read(const rt_page *on, const rt_link *link, bool has_jump)
{
    if (link->role == RT_LINK_BANK)
        fputs("The bank is chosen by ", on->out);
    else if (link->role == RT_LINK_CODE)
        fputs("The opcode that it ran is at ", on->out);
    else if (link->parent == RT_NONE)
        fputs(link->role != RT_LINK_VALUE ? "Its address comes from "
              : has_jump                  ? "The target comes from "
                                          : "Its operand comes from ",
              on->out);
    else
        fprintf(on->out, "The %s %u comes from ",
                link->role == RT_LINK_VALUE ? "value stored in" : "address of", link->parent + 1);
    write_memory(on, &link->memory);
    fprintf(on->out, ", which held $%0*X\n", 2 * (int)link->bytes, link->value);
    if (link->role >= RT_LINK_CODE)
        return;
    fputs(link->is_operand ? "      part of " : "      read by ", on->out);
    write_act(on, &link->reader);
    fprintf(on->out, " in field %s%s\n", rt_grouped(link->reader.field).text,
            link->recurs ? ", and on earlier rounds" : "");
}

static void write_link(const rt_page *on, const rt_crash *crash, size_t index)
{
    const rt_link *link = &crash->links.items[index];
    bool is_suspect = index == crash->suspect;
    write_read(on, link, crash->has_jump);
    rt_use_ink(on, is_suspect ? RT_BAD : RT_PLAIN);
    fprintf(on->out, "      %s", rt_origin_words[link->origin].text);
    if (link->origin <= RT_ORIGIN_CHANGED) {
        fputc(' ', on->out);
        write_act(on, &link->writer);
        fprintf(on->out, " in field %s", rt_grouped(link->writer.field).text);
    }
    if (is_suspect)
        fprintf(on->out,
                "\n      ↑ the suspect: the newest code on this trail, first run in field %s",
                rt_grouped(link->first_ran).text);
    rt_use_ink(on, RT_PLAIN);
    if (is_suspect) {
        fputs("\n        ", on->out);
        write_stack(on, &link->writer.stack);
    } else {
        fputc('\n', on->out);
    }
}

void rt_write_crash(const rt_page *on, const rt_crash *crash)
{
    rt_say(on, RT_BOLD, "\nHow it crashed\n");
    fputs(crash->has_failed   ? "  The instruction that failed: "
          : !crash->has_jump  ? "  No jump is known to have gone wrong. It ran on from "
          : crash->is_certain ? "  The jump that went wrong: "
                              : "  The jump that probably went wrong: ",
          on->out);
    write_act(on, &crash->last);
    if (crash->has_jump) {
        fputs(", to ", on->out);
        write_memory(on, &crash->target);
    }
    fprintf(on->out, ", in field %s\n  The call stack then: ", rt_grouped(crash->last.field).text);
    write_stack(on, &crash->last.stack);
    for (size_t i = 0; i < crash->links.count; i++) {
        fprintf(on->out, "  %2zu  ", i + 1);
        write_link(on, crash, i);
    }
    if (crash->has_jump && !crash->links.count)
        fputs("  No memory is known to have given the target.\n", on->out);
    if (crash->is_cut_short)
        fputs("  What came before that is not known: the search goes no further.\n", on->out);
}

static void write_writer(const rt_page *on, const rt_writer *writer)
{
    fprintf(on->out, "  %10s %8s %8s  ", rt_grouped(writer->count).text,
            rt_grouped(writer->first.field).text, rt_grouped(writer->last_field).text);
    if (writer->is_outside)
        fputs("not the processor: a transfer, a load or the script", on->out);
    else
        write_act(on, &writer->first);
    rt_use_ink(on, RT_DIM);
    fprintf(on->out, "\n%32s", "");
    for (unsigned i = 0; i < RT_MIN(writer->distinct, RT_WRITER_VALUES); i++)
        fprintf(on->out, "%s$%02X", i ? " " : "", writer->values[i]);
    if (writer->distinct > RT_WRITER_VALUES)
        fprintf(on->out, " and %s%u more", writer->distinct == RT_MOST_DISTINCT ? "at least " : "",
                writer->distinct - RT_WRITER_VALUES);
    if (writer->distinct > 1)
        fprintf(on->out, ", last $%02X", writer->last_value);
    fputs(writer->is_outside ? "\n" : "; first in ", on->out);
    if (!writer->is_outside)
        write_stack(on, &writer->first.stack);
    rt_use_ink(on, RT_PLAIN);
}

void rt_write_watched(const rt_page *on, const rt_watched *watched)
{
    size_t count = watched->writers.count;
    rt_use_ink(on, RT_BOLD);
    fputs(count ? "\nWriters of " : "\nNothing wrote to ", on->out);
    if (watched->has_place)
        write_memory(on, &watched->memory);
    else
        fputs(watched->name, on->out);
    fputs(count ? "\n      writes    first     last  field, instruction and values\n" : ".\n",
          on->out);
    rt_use_ink(on, RT_PLAIN);
    size_t shown = on->style.all ? count : RT_MIN(count, WRITERS_SHOWN);
    for (size_t i = 0; i < shown; i++)
        write_writer(on, &watched->writers.items[i]);
    if (shown < count)
        fprintf(on->out, "  and %zu more; --all lists them\n", count - shown);
    if (watched->unlisted)
        fprintf(on->out, "  %s by further writers went unlisted\n",
                rt_counted(watched->unlisted, "write").text);
}
