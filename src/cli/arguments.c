/* The command line. */
#include "cli/arguments.h"

#include <string.h>

const char *const help_text[] = {
    "Runs a game headless, and says whether its frames fit, which were worst and why,\n"
    "where the time goes, and which timing faults it has.\n"
    "\n"
    "Usage:\n"
    "  rastertime [run] PROGRAM [options]\n"
    "  rastertime play PROGRAM         play in a window, with a live budget bar\n"
    "  rastertime init PROGRAM         write a first rastertime.ini\n"
    "  rastertime check [FILE]         run the scenarios of rastertime.ini, and enforce its "
    "limits\n"
    "  rastertime diff OLD NEW         compare two programs, or two JSON results\n"
    "  rastertime rules                list the timing faults that are looked for\n"
    "  rastertime firmware [add PATH]  list the firmware in use, or keep a copy of your own\n"
    "  rastertime --help | --version\n",

    "What to run:\n"
    "  --machine NAME       gameboy, c64, sam, vectrex or playstation; by default the file says\n"
    "  --model M[,M]|all    one run on each; by default, the one that the program asks for.\n"
    "                       Game Boy: dmg, cgb. C64: pal, ntsc, ntsc-old, pal-old.\n"
    "                       SAM: 512k, 1mb. Vectrex: typical, late-timer, stalling-shift.\n"
    "                       PlayStation: ntsc, pal\n"
    "  --fields N           how long to run; by default to the script's `end`, or else 3600\n"
    "  --seconds S          the same, in the machine's seconds\n"
    "  --input FILE|auto    an input script, or a player that presses on by itself\n"
    "  --symbols FILE       a symbol file; by default, those beside the program\n"
    "  --firmware PATH      a ROM, or a folder of them, for this run\n"
    "  --load ADDRESS       place a plain binary there, and start it\n"
    "  --folder FOLDER      let a Net Yaroze script read within this, not only its own\n"
    "  --save FILE          a cartridge's save file; it is never written\n"
    "  --state FILE         start from a saved state\n",

    "How to judge it:\n"
    "  --pace N             the fields that a frame is meant to take; by default inferred\n"
    "  --wait PLACE         the frame wait, as a symbol or [BANK:]ADDRESS; by default found\n"
    "  --no-shortcuts       skip nothing; slower, with the same result\n",

    "What to write:\n"
    "  --all                list everything that is otherwise left out, notes included\n"
    "  --frame N[,N]|worst  a frame's call tree and timeline, and its beam map on the page\n"
    "  --function NAME      a function's calls, and its source or instructions with their cycles\n"
    "  --watch PLACE[,...]  every writer of a variable, an address or a register\n"
    "  --json FILE|-        the whole result; with -, in place of the summary\n"
    "  --html FILE          a page with every frame and the beam map; check and diff take it too\n"
    "  --screenshot FILE    the last picture, as a PNG\n"
    "  --save-state FILE    the state as the run ends\n"
    "  --export FORMAT:FILE trace, speedscope, callgrind or csv\n",

    "For one command:\n"
    "  play   --record FILE         write what is played as an input script\n"
    "  play, init  --force          write over that script, or over rastertime.ini\n"
    "  check  --only NAME[,NAME]    run only these scenarios\n"
    "  check  --junit FILE, --markdown FILE   reports for CI\n"
    "  diff   --max-regression P%   fail if cost rises by more, or drops rise at all\n",

    "Exit status: 0 done; 1 a limit failed; 2 bad usage or input; 3 the program crashed or needs\n"
    "what is lacking; 130 Ctrl-C ended it, and the report is partial.\n",
    NULL};

enum {
    RUN = 1 << COMMAND_RUN,
    CHECK = 1 << COMMAND_CHECK,
    DIFF = 1 << COMMAND_DIFF,
    PLAY = 1 << COMMAND_PLAY,
    INIT = 1 << COMMAND_INIT,
};

static const char *const command_names[] = {"run", "check", "diff", "play", "init"};

/* An option that not every command which runs a program takes. With neither pointer, it is the
 * library's. */
typedef struct option {
    const char *name;
    unsigned commands;
    bool *flag;
    const char **text;
} option;

static option option_named(const char *name, arguments *parsed)
{
    const option table[] = {
        {"--all", RUN | CHECK | DIFF, .flag = &parsed->all},
        {"--force", PLAY | INIT, .flag = &parsed->force},
        {"--record", PLAY, .text = &parsed->record},
        {"--only", CHECK, .text = &parsed->only},
        {"--junit", CHECK, .text = &parsed->junit},
        {"--markdown", CHECK, .text = &parsed->markdown},
        {"--max-regression", DIFF, .text = &parsed->max_regression},
        {"--frame", .commands = RUN},
        {"--function", .commands = RUN},
        {"--watch", .commands = RUN},
        {"--json", .commands = RUN},
        {"--html", .commands = RUN | CHECK | DIFF},
        {"--export", .commands = RUN},
        {"--screenshot", .commands = RUN | PLAY},
        {"--save-state", .commands = RUN | PLAY},
    };
    for (size_t i = 0; i < sizeof table / sizeof *table; i++)
        if (strcmp(name, table[i].name) == 0)
            return table[i];
    return (option){name, .commands = rt_kind_of_option(name) ? RUN | DIFF | PLAY | INIT : 0};
}

/* Moves `*words` past the option's value, if it has one of its own. */
static bool parse_option(char ***words, arguments *parsed, rt_error *error)
{
    const char *word = **words;
    const char *equals = strchr(word, '=');
    char name[32];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    option known = option_named(name, parsed);
    if (!known.commands)
        return FAIL(error, "there is no option `%s`; see rastertime --help", word);
    if (!(known.commands >> parsed->command & 1))
        return FAIL(error, "`%s` does not take %s%s", command_names[parsed->command], name,
                    parsed->command == COMMAND_CHECK && rt_kind_of_option(name)
                        ? "; scenarios are set in rastertime.ini"
                        : "");
    bool is_flag = known.flag || rt_kind_of_option(name) == RT_FLAG_OPTION;
    if (is_flag && equals)
        return FAIL(error, "%s takes no value", name);
    const char *next = (*words)[1];
    const char *value = is_flag                               ? "yes"
                        : equals                              ? equals + 1
                        : next && strncmp(next, "--", 2) != 0 ? *++*words
                                                              : "";
    if (known.flag)
        *known.flag = true;
    else if (known.text && *value)
        *known.text = value;
    else if (known.text)
        return FAIL(error, "%s needs a value", name);
    return known.flag || known.text || rt_set_option(&parsed->options, name, value, error);
}

static bool add_file(const char *word, arguments *parsed, rt_error *error)
{
    const char **files = parsed->files;
    if (files[parsed->command == COMMAND_DIFF])
        return FAIL(error, "%s at a time: got `%s` and `%s`",
                    parsed->command == COMMAND_DIFF    ? "two builds"
                    : parsed->command == COMMAND_CHECK ? "one file"
                                                       : "one program",
                    files[0], word);
    files[files[0] != NULL] = word;
    return true;
}

static bool check_files(arguments *parsed, rt_error *error)
{
    if (parsed->command == COMMAND_CHECK)
        return true;
    if (parsed->command == COMMAND_DIFF)
        return parsed->files[1] || FAIL(error, "usage: rastertime diff OLD NEW [options]");
    if (parsed->options.program && !add_file(parsed->options.program, parsed, error))
        return false;
    parsed->options.program = parsed->files[0];
    return parsed->options.program || FAIL(error, "no program was given; see rastertime --help");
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
    bool is_named = false;
    for (command each = COMMAND_RUN; count > 1 && each <= COMMAND_INIT && !is_named; each++) {
        is_named = strcmp(words[1], command_names[each]) == 0;
        parsed->command = is_named ? each : COMMAND_RUN;
    }
    for (words += 1 + is_named; *words; words++) {
        bool asks_help = strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0;
        if (asks_help || strcmp(*words, "--version") == 0) {
            parsed->command = asks_help ? COMMAND_HELP : COMMAND_VERSION;
            return true;
        }
        if (!(**words == '-' ? parse_option(&words, parsed, error)
                             : add_file(*words, parsed, error)))
            return false;
    }
    return check_files(parsed, error);
}
