/* The command line. */
#include "cli/arguments.h"

#include <stdlib.h>
#include <string.h>

const char help_text[] =
    "Runs a game headless, and says whether its frames fit, which were worst and why,\n"
    "where the time goes, and which timing faults it has.\n"
    "\n"
    "Usage:\n"
    "  rastertime [run] PROGRAM [options]\n"
    "  rastertime rules                list the timing faults that are looked for\n"
    "  rastertime firmware [add PATH]  list the firmware in use, or keep a copy of your own\n"
    "  rastertime --help | --version\n"
    "\n"
    "What to run:\n"
    "  --machine NAME       gameboy or c64; by default it is known from the file\n"
    "  --model M[,M]|all    dmg, cgb; pal, ntsc, ntsc-old; by default, what the program asks for\n"
    "  --fields N           how long to run; by default 3600, about a minute\n"
    "  --seconds S          the same, in the machine's seconds\n"
    "  --input FILE|auto    an input script, or a player that presses on by itself\n"
    "  --symbols FILE       a symbol file; by default, those beside the program\n"
    "  --firmware PATH      a ROM, or a folder of them, for this run\n"
    "  --load ADDRESS       place a plain binary there, and start it\n"
    "\n"
    "How to judge it:\n"
    "  --pace N             the fields that a frame is meant to take; by default inferred\n"
    "  --wait PLACE         the frame wait, as a symbol or [BANK:]ADDRESS; by default found\n"
    "  --no-shortcuts       skip nothing; slower, with the same result\n"
    "\n"
    "What to write:\n"
    "  --all                list every finding and interrupt, notes included\n"
    "  --json FILE|-        the whole result; with -, in place of the summary\n"
    "  --screenshot FILE    the last picture, as a PNG\n"
    "\n"
    "Exit status: 0 done; 2 bad usage or input; 3 the program crashed or needs what is lacking.\n";

#define FAIL(error, ...) (snprintf((error)->message, sizeof(error)->message, __VA_ARGS__), false)

/* One of the pointers says where the option goes. */
typedef struct option {
    const char *name;
    bool *flag;
    const char **text;
    uint32_t *count;
    double *amount;
} option;

static bool set_value(const option *known, const char *value, rt_error *error)
{
    if (!value || !*value)
        return FAIL(error, "%s needs a value", known->name);
    if (known->text) {
        *known->text = value;
        return true;
    }
    char *end = NULL;
    double number = strtod(value, &end);
    bool is_whole = strspn(value, "0123456789") == strlen(value);
    if (*end || !(number > 0) || (known->count && !is_whole))
        return FAIL(error, "%s needs a %snumber above 0, not `%s`", known->name,
                    known->count ? "whole " : "", value);
    if (known->count)
        *known->count = number < UINT32_MAX ? (uint32_t)number : UINT32_MAX;
    else
        *known->amount = number;
    return true;
}

/* Moves `*words` past the option's value, if it has one of its own. */
static bool parse_option(char ***words, arguments *parsed, rt_error *error)
{
    rt_options *options = &parsed->options;
    const option table[] = {
        {"--machine", .text = &options->machine},
        {"--model", .text = &options->models},
        {"--fields", .count = &options->fields},
        {"--seconds", .amount = &options->seconds},
        {"--input", .text = &options->input},
        {"--symbols", .text = &options->symbols},
        {"--firmware", .text = &options->firmware},
        {"--load", .text = &options->load},
        {"--pace", .count = &options->pace},
        {"--wait", .text = &options->wait},
        {"--no-shortcuts", .flag = &options->no_shortcuts},
        {"--all", .flag = &parsed->all},
        {"--json", .text = &parsed->json},
        {"--screenshot", .text = &parsed->screenshot},
    };
    const char *word = **words;
    size_t length = strcspn(word, "=");
    for (const option *known = table; known < table + sizeof table / sizeof *table; known++) {
        if (strlen(known->name) != length || strncmp(word, known->name, length) != 0)
            continue;
        if (known->flag) {
            *known->flag = true;
            return !word[length] || FAIL(error, "%s takes no value", known->name);
        }
        if (word[length])
            return set_value(known, word + length + 1, error);
        const char *next = (*words)[1];
        return set_value(known, next && strncmp(next, "--", 2) != 0 ? *++*words : NULL, error);
    }
    return FAIL(error, "there is no option `%s`; see rastertime --help", word);
}

bool parse_arguments(int count, char **words, arguments *parsed, rt_error *error)
{
    *parsed = (arguments){.command = COMMAND_RUN};
    if (count > 1 && strcmp(words[1], "rules") == 0) {
        parsed->command = COMMAND_RULES;
        return count == 2 || FAIL(error, "`rules` takes no arguments");
    }
    if (count > 1 && strcmp(words[1], "firmware") == 0) {
        parsed->command = COMMAND_FIRMWARE;
        parsed->options.firmware = count == 4 && strcmp(words[2], "add") == 0 ? words[3] : NULL;
        return count == 2 || parsed->options.firmware ||
               FAIL(error, "usage: rastertime firmware [add PATH]");
    }
    for (words += count > 1 && strcmp(words[1], "run") == 0 ? 2 : 1; *words; words++) {
        bool asks_help = strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0;
        if (asks_help || strcmp(*words, "--version") == 0) {
            parsed->command = asks_help ? COMMAND_HELP : COMMAND_VERSION;
            return true;
        }
        if (**words == '-') {
            if (!parse_option(&words, parsed, error))
                return false;
        } else if (parsed->options.program) {
            return FAIL(error, "one program at a time: got `%s` and `%s`", parsed->options.program,
                        *words);
        } else {
            parsed->options.program = *words;
        }
    }
    parsed->options.screenshot = parsed->screenshot;
    return parsed->options.program || FAIL(error, "no program was given; see rastertime --help");
}
