"""The PlayStation's own kernel, a user's BIOS, and each kind of program."""

import os
import struct
import unittest.mock
import zlib

from harness import HERE, calls, function, said
from PIL import Image
from playstation_disc import SECTOR, iso_sectors, padded
from playstation_harness import FIELD, FLAGS, LAYOUT, PlayStationTest

CALLS = (HERE / "playstation_kernel.h").read_text()


class KernelTest(PlayStationTest):
    def build(self, source, header=(), symbols=True):
        super().build(CALLS + source, header, symbols)

    def bytes_of(self, name):
        return (self.folder / name).read_bytes()

    def assert_kept(self, name):
        done = self.command(self.program, "--fields", 1, "--json", name)
        self.assertIn(f"{name}: this is an input of the run", done.stderr)

    def assemble(self, source, address):
        """Plain code for an address."""
        self.write("game.ld", LAYOUT.replace("0x80010000", hex(address)))
        self.write("part.s", f".globl start; start: {source}\n")
        self.tool("mipsel-linux-gnu-gcc", *FLAGS, "-o", "part", "part.s")
        self.tool("mipsel-linux-gnu-objcopy", "-O", "binary", "part")
        return self.bytes_of("part")


def printing(text):
    """Code that prints a text, with the word at 0x80090000 for its argument."""
    return f"""move $s1, $ra; la $a0, 8f; lw $a1, 0x80090000; li $9, 0x3F; li $10, 0xA0
        jalr $10; move $ra, $s1; b 9f; 8: .asciz "{text}\\n"; .align 2; 9:"""


def exe(code, address):
    header = b"PS-X EXE" + struct.pack("<8x4I", address, 0, address, len(code))
    return header.ljust(SECTOR, b"\0") + code


def cpe(code, address):
    """Its two halves come in the wrong order."""
    chunks = b"CPE\1\x08\0" + struct.pack("<BHI", 3, 0x90, address)
    for offset, part in (8, code[8:]), (0, code[:8]):
        chunks += struct.pack("<BII", 1, address + offset, len(part)) + part
    return chunks + b"\0"


class Calls(KernelTest):
    def test_the_c_library(self):
        run = self.profile(
            r"""
            int numbers[40], jump[12];
            char text[40];
            int order(int *a, int *b) { return *a - *b; }
            void main(void) {
                print("[%5d|%-4x|%04X|%+d|%.2s|%c|%#o|%*d|%u%%]\n",
                      -42, 255, 0xBEE, 7, "abc", 'z', 8, 3, 1, -1);
                copy_text(text, "one,two");
                append(text, ",,three");
                move(text + 1, text, 3);
                print("%s %d %d %s\n",
                      text, length(text), compare("a", "c"), find_text(text, "th"));
                for (int each = token(text, ","); each; each = token(0, ","))
                    print("<%s>", each);
                print("\n%d %d %d\n", to_int(" -017"), to_long("0x1F", numbers, 10), to_int("12a"));
                seed(1);
                for (int i = 0; i < 40; i++)
                    numbers[i] = random_number();
                int first = numbers[0], sorted = 1;
                sort(numbers, 40, 4, order);
                for (int i = 1; i < 40; i++)
                    sorted &= numbers[i - 1] <= numbers[i];
                print("%d %d %d\n", first, sorted, *(int *)search(&first, numbers, 40, 4, order));
                InitHeap(0x80100000, 1000);
                int a = allocate(400), b = allocate(400), c = allocate(400);
                release(a), release(b);
                print("%x %d %d\n", a, c, allocate(900) == a);
                int back = set_jump(jump);
                if (!back)
                    long_jump(jump, 5);
                print("\033[1;32mback\033[0m with %d", back);
            }"""
        )
        self.assertEqual(
            said(run),
            [
                "[  -42|ff  |0BEE|+7|ab|z|010|  1|4294967295%]",
                "oone,wo,,three 14 -2 three",
                "<oone><wo><three>",
                "-15 31 12",
                "16838 1 16838",
                "80100004 0 1",
                "back with 5",
            ],
        )
        self.assertGreater(calls(run, "order"), 40)
        self.assertEqual(calls(run, "kernel:qsort"), 1)

    def test_a_long_call_takes_its_time_and_is_interrupted(self):
        run = self.profile(
            r"""
            void count(void) { blanks++; }
            void main(void) {
                event(0xF2000003, 2, count);
                start_blanks();
                fill(0x80100000, 1, 50000);
                print("%d\n", blanks);
            }"""
        )
        self.assertAlmostEqual(function(run, "kernel:memset")["self"], 50000 * 105, delta=3000)
        self.assertEqual(said(run), [str(50000 * 105 // FIELD)])

    def test_waiting_for_an_event_is_the_frame_wait(self):
        for wait in "WaitEvent(blank);", "while (!TestEvent(blank));":
            with self.subTest(wait):
                run = self.profile(
                    (
                        "void main(void) { int blank = event(0xF2000003, 2, 0); start_blanks();"
                        f"for (;;) {{ work(200000); {wait} }} }}"
                    ),
                    fields=60,
                )
                self.assertGreaterEqual(run["frames"]["count"], 58)
                self.assertAlmostEqual(run["frames"]["cost"]["median"], 201000, delta=1500)

    def test_chains_the_entry_hook_and_a_patch_run_in_order(self):
        run = self.profile(
            r"""
            char log[64], stack[512];
            volatile int length_now;
            void note(char letter) { log[length_now++ & 31] = letter; }
            int test(void) { return I_STAT & I_MASK & 1 ? 'c' : 0; }
            void hook(void) { note('h'); I_STAT = ~1; ReturnFromException(); }
            void *element[4] = {0, note, test}, *entry[12] = {hook, stack + 480};
            __asm__("patch: lw $2, blanks; addiu $2, 1; sw $2, blanks; jr $31");
            void patch(void);
            void main(void) {
                u32 *gap = ((u32 **)GetC0Table())[6] + 0x80 / 4;
                gap[0] = 0x3C020000 | (u32)patch >> 16;
                gap[1] = 0x34420000 | ((u32)patch & 0xFFFF);
                gap[2] = 0x0040F809;
                SysEnqIntRP(2, element);
                HookEntryInt(entry);
                ChangeClearRCnt(3, 0);
                start_blanks();
                while (length_now < 4);
                int was_open = system_call(1);
                print("%s %d %d %d\n", log, blanks, was_open, system_call(1));
            }"""
        )
        self.assertEqual(said(run), ["chch 4 1 0"])

    def test_a_handler_that_has_no_symbol_is_named_by_its_address(self):
        self.build(
            r"""
            static void hook(void) { I_STAT = ~1; ReturnFromException(); }
            char stack[512];
            void *entry[12] = {hook, stack + 480};
            void main(void) {
                HookEntryInt(entry), ChangeClearRCnt(3, 0), start_blanks();
                for (;;) work(99999);
            }"""
        )
        address = function(self.run_game(), "hook")["address"]
        self.tool("mipsel-linux-gnu-objcopy", "--strip-debug", "-N", "hook", "game.elf")
        run = self.run_game()
        self.assertEqual(run["interrupts"][0]["handler"], f"{address:08X}")

    def test_an_interrupt_does_not_run_a_gte_command_twice(self):
        run = self.profile(
            r"""
            void main(void) {
                u32 sum, rounds = 0;
                COUNTER(2, 2) = 3001, COUNTER(2, 1) = 0x58;
                enable_timer(2);
                system_call(2);
                for (int i = 0; i < 2000; i++) {
                    /* Each GPL adds IR0 times IR1, which is MAC1, to MAC1. */
                    __asm__ volatile("mtc2 %1, $8; mtc2 %1, $9; mtc2 %1, $25; b 1f; nop;"
                                     "1: cop2 0x1A0003E; mfc2 %0, $25; nop" : "=r"(sum) : "r"(1));
                    rounds += sum == 2;
                    work(i % 16);
                }
                print("%d\n", rounds);
            }"""
        )
        self.assertEqual(said(run), ["2000"])
        self.assertGreater(calls(run, "kernel:RootCounterIrq"), 20)

    def test_threads(self):
        run = self.profile(
            r"""
            void other(void) { for (;;) put_letter('b'), ChangeTh(0xFF000000); }
            void main(void) {
                int thread = OpenTh(other, 0x80100000, 0);
                for (int i = 0; i < 3; i++)
                    put_letter('a'), ChangeTh(thread);
                print(" %x\n", thread);
            }"""
        )
        self.assertEqual(said(run), ["ababab ff000001"])

    def test_a_pad_and_no_card(self):
        self.build(
            r"""
            volatile unsigned char pads[2][34];
            void main(void) {
                InitPAD(pads[0], 34, pads[1], 34);
                StartPAD();
                while (!pads[0][1] || pads[0][2] == 0xFF);
                print("%02x %02x %02x%02x %02x\n",
                      pads[0][0], pads[0][1], pads[0][2], pads[0][3], pads[1][0]);
                int done = event(0xF4000001, 4, 0), late = event(0xF4000001, 0x100, 0);
                InitCARD(1), StartCARD(), card_info(0);
                WaitEvent(late);
                print("%d %d\n", TestEvent(done), open("bu00:SAVE", 1));
            }"""
        )
        script = self.write("pad.txt", "at 3 press start for 4\nat 3 press cross for 4\n")
        self.assertEqual(said(self.run_game("--input", script)), ["00 41 f7bf ff", "0 -1"])

    def test_a_console_driver_of_the_programs_own(self):
        run = self.profile(
            r"""
            int nothing(void) { return 0; }
            int send(u32 *file, int way) { return blanks += way == 2 ? file[3] : 0; }
            void *driver[20] = {"tty", (void *)3, (void *)1, "SIO",
                                nothing, nothing, send, nothing};
            void main(void) {
                close(0), close(1), DelDrv("tty"), AddDrv(driver);
                open("tty:", 1), open("tty:", 2);
                print("hello\tyou\n");
                print("%d\n", blanks);
            }"""
        )
        self.assertEqual(said(run), ["hello   you", "13"])

    def test_the_gpu_calls_and_the_font(self):
        self.build(
            r"""
            unsigned short dots[15][16];
            u32 list[] = {0x03FFFFFF, 0x020000FF, 0x00400040, 0x00400040};
            void main(void) {
                unsigned char *glyph = (void *)Krom2RawAdd(0x8273); /* T */
                print("%d\n", glyph - (unsigned char *)Krom2RawAdd(0x8140));
                for (int i = 0; i < 15 * 16; i++)
                    dots[i / 16][i % 16] = glyph[i / 8] << i % 8 & 0x80 ? 0x03E0 : 0;
                GP1 = 0, GP1 = 0x08000001, GP1 = 0x03000000;
                send_list(list);
                GPU_cw(0);
                GPU_dw(160, 100, 16, 15, dots);
            }"""
        )
        run = self.result("--screenshot", "shot.png", fields=3)["runs"][0]
        self.assertEqual(said(run), [str((94 + 53 + 10 + 19) * 30)])
        with Image.open(self.folder / "shot.png") as shot:
            areas = {colour: count for count, colour in shot.convert("RGB").getcolors()}
        red, green = (max(n for c, n in areas.items() if c[i] > 200) for i in (0, 1))
        self.assertAlmostEqual(green / red, (10 * 2 + 2 * 12) / (64 * 64), delta=0.002)

    def test_what_stops_a_run_is_named(self):
        for body, phrase in (
            ('testdevice("bu00:");', "testdevice, B(59h)"),
            ("no_function();", "B(11h), which is no function"),
            ('to_fraction("1.5");', "atof, which needs a floating-point unit"),
            ("KernelRedirect(1);", "hangs a console"),
            ("release(0);", "free use the address 0xFFFFFFFC"),
            ("fill(0x40000000, 1, 10);", "memset use the address 0x40000000"),
            ('__asm__ volatile("break");', "it crashed"),
            ('LoadExec("cdrom:GONE.EXE", 0, 0);', "`cdrom:GONE.EXE`"),
        ):
            with self.subTest(body):
                self.build(f"void main(void) {{ {body} }}")
                self.assertIn(phrase, self.result(status=3)["runs"][0]["stopped"])

    def test_a_list_that_was_never_built_never_ends(self):
        source = """
            u32 table[2] = {%s};
            void main(void) {
                send_list(table), work(3000000), print("%%x\\n", DMA(2, 2) >> 24);
                %s
                for (;;) work(99999);
            }"""
        self.build(source % (0, ""))
        run = self.result(fields=400, status=3)["runs"][0]
        found = [(each["rule"], each["cause"], each["count"]) for each in run["findings"]]
        self.assertEqual((found, said(run)), ([("dma-race", "unbuilt", 1)], ["1"]))
        self.assertIn("it hung", run["stopped"])
        given_up = self.profile(source % (0, "DMA(2, 2) = 0x401;"), fields=400)
        self.assertEqual(given_up["findings"][0]["cause"], "unbuilt")
        built = self.profile(source % ("0xFFFFFF", ""))
        self.assertEqual((built["findings"], said(built)), ([], ["0"]))

    def test_the_originals_memory_and_oddities(self):
        run = self.profile(
            r"""
            volatile u32 *low = (u32 *)0x80000000;
            void main(void) {
                print("%x %x %x %x\n", low[0], low[1], low[2], low[3]);
                print("%d %d %s\n", nothing_at_all(), find_text("aab", "ab"),
                      ((char **)low[0x150 / 4])[0x50 / 4 + 3]);
                take_interrupts(1), SetConf(16, 4, 0x801FFF00), I_MASK = 1, vsync();
                PAD_dr(), print("%x\n", low[0]);
            }"""
        )
        self.assertEqual(said(run), ["3 275a0c80 3400008 0", "0 0 CD-ROM", "ffffffff"])


class Discs(KernelTest):
    def make_disc(self, source, settings="", licence=b"", **files):
        self.build(source)
        files = {name.replace("_", "."): data for name, data in files.items()}
        files["SYSTEM.CNF"] = ("BOOT = cdrom:\\GAME.EXE;1\r\n" + settings).encode()
        files["GAME.EXE"] = self.bytes_of("game.exe")
        sectors = iso_sectors(files) + [bytes(SECTOR)] * 8
        sectors[4] = padded(licence + b" ")
        self.program = self.write("game.iso", b"".join(sectors))

    def test_reading_a_file_is_a_wait_for_the_drive(self):
        self.make_disc(
            r"""
            u32 data[30 * 512], entry[10];
            void main(void) {
                system_call(2);
                int file = open("cdrom:\\LEVEL.DAT;1", 1);
                int bytes = read(file, data, sizeof data);
                print("%d %d %x %d\n", file, bytes, data[29 * 512], open("cdrom:GONE", 1));
                for (int more = firstfile("cdrom:L*", entry); more; more = nextfile(entry))
                    print("%s %d\n", entry, entry[6]);
            }""",
            LEVEL_DAT=bytes(29 * SECTOR) + b"\x78\x56\x34\x12",
            LOGO_TIM=b"logo",
        )
        run = self.run_game(fields=90)
        self.assertEqual(said(run), ["2 59396 12345678 -1", "LEVEL.DAT;1 59396", "LOGO.TIM;1 4"])
        self.assertGreater(run["time"]["device_wait"], 30 * 200000)

    def test_reading_with_interrupts_off_is_a_hang(self):
        source = 'void main(void) { %s; print("%%d\\n", open("cdrom:GAME.EXE", 1)); }'
        self.make_disc(source % "")
        self.assertIn("open on the disc with interrupts off", self.run_game(status=3)["stopped"])
        self.make_disc(source % "start_drive()")
        self.assertEqual(said(self.run_game(fields=40)), ["2"])

    def test_finding_a_file_waits_for_the_drive_and_leaves_it_free(self):
        self.make_disc(
            r"""
            u32 data[512];
            void count(void) { blanks++; }
            void main(void) {
                event(0xF2000003, 2, count), start_blanks();
                int file = open("cdrom:GAME.EXE", 1), opened = blanks;
                int all = event(0xF0000003, 0x10, 0), done = event(0xF0000003, 0x20, 0);
                print("%d %d %d\n", file, opened > 0, CdAsyncReadSector(1, data, 0x80));
                WaitEvent(done), all = TestEvent(all), opened = blanks, change_folder("cdrom:\\");
                print("%d %d\n", all, blanks > opened);
                print("%d %d ", open("cdrom:GAME*", 1), open("cdrom:GA?E.EXE", 1));
                print("%d ", firstfile("none:", data)), print("%d\n", last_error());
            }"""
        )
        self.assertEqual(said(self.run_game(fields=70)), ["2 1 1", "1 1", "-1 3 0 2"])

    def test_reading_by_interrupts_and_running_other_programs(self):
        child = self.assemble(printing("child") + "jr $ra", 0x80080000)
        self.make_disc(
            r"""
            char data[2048];
            u32 header[15];
            void main(void) {
                int done = event(0xF0000003, 0x20, 0);
                system_call(2);
                CdAsyncSeekL("\0\2\x19"), WaitEvent(done);
                CdAsyncReadSector(1, data, 0x80), WaitEvent(done);
                print("%s %d %d\n", data, Load("cdrom:CHILD.EXE;1", header), *(u32 *)0x124 / 28);
                print("%d\n", Exec(header, 0, 0));
                LoadExec("cdrom:child.exe", 0x801FF000, 0);
            }""",
            "EVENT = 20\r\n",
            FIRST_TXT=b"first",
            CHILD_EXE=exe(child, 0x80080000),
        )
        run = self.run_game(fields=200, status=3)
        self.assertEqual(said(run), ["first 1 32", "child", "1", "child"])
        self.assertIn("it ended", run["stopped"])

    def test_a_sheets_files_are_inputs_and_its_licence_chooses_the_model(self):
        licence = b"Sony Computer Entertainment Euro pe"
        self.make_disc('void main(void) { print("up\\n"); }', licence=licence)
        sheet = 'FILE "GAME.ISO" BINARY\nTRACK 01 MODE1/2048\nINDEX 01 00:00:00\n'
        self.program = self.write("game.cue", sheet)
        run = self.result("--save-state", "state", fields=2)["runs"][0]
        self.assertEqual((run["model"], said(run)), ("pal", ["up"]))
        self.assert_kept("game.iso")
        self.write("game.iso", self.bytes_of("game.iso")[:-1] + b"\1")
        self.assert_refused(["game.cue", "--state", "state"], "another build of the game")


class Formats(KernelTest):
    def setUp(self):
        super().setUp()
        store = unittest.mock.patch.dict(os.environ, XDG_DATA_HOME=str(self.folder / "store"))
        store.start()
        self.addCleanup(store.stop)

    def run_of(self, *words):
        self.program = words[0]
        return super(PlayStationTest, self).result(*words[1:], fields=5)["runs"][0]

    def test_an_exe_an_elf_a_cpe_and_a_raw_binary_run_alike(self):
        self.build('void main(void) { print("up\\n"); }')
        program = self.bytes_of("game.exe")
        raw = "game.bin", "--machine", "playstation", "--load", "80010000"
        self.write("game.bin", self.assemble(printing("up") + "b 9b", 0x80010000))
        self.write("game.cpe", cpe(self.bytes_of("game.bin"), 0x80010000))
        for words in ["game.exe"], ["game.elf"], ["game.cpe"], raw:
            run = self.run_of(*words)
            self.assertEqual((run["model"], said(run)), ("ntsc", ["up"]))
        self.write("game.exe", program[:0x4C] + b"for Europe area" + program[0x5B:])
        self.assertEqual(self.run_of("game.exe")["model"], "pal")
        self.assertEqual(self.run_of("game.exe", "--model", "ntsc")["model"], "ntsc")

    def test_damaged_programs_are_refused(self):
        self.build("void main(void) {}")
        for data, phrase in (
            (self.bytes_of("game.exe")[:100], "cut short"),
            (exe(bytes(9000), 0x80010000)[:3000], "cut short"),
            (exe(bytes(4096), 0x801FF800), "do not fit"),
            (exe(bytes(4096), 0x80010002), "no code can run"),
            (self.bytes_of("game.elf")[:200], "cut short"),
            (cpe(bytes(99), 0x80010000)[:-1], "cut short"),
            (cpe(bytes(99), 0x80010000)[:50], "cut short"),
            (b"CPE\1\0", "where it starts"),
        ):
            self.assert_refused([self.write("bad", data)], "bad", phrase)

    def make_yaroze(self, ending="b 9b"):
        """An ECOFF, its script and data, and a combined executable with libps's CRC."""
        code = self.assemble(
            "move $s7, $ra; jal 0x80010400; jal 0x80010400 + 8;" + printing("data %x") + ending,
            0x80140000,
        )
        header = struct.pack("<HH12xHH16xI36x", 0x162, 1, 56, 7, 0x80140000)
        section = struct.pack("<8s4I12xI", b".text", 0x80140000, 0x80140000, len(code), 116, 0x20)
        self.write("MAIN", header + section + code)
        (self.folder / "Data").mkdir()
        self.write("Data/Map.Dat", b"\xcd\xab\0\0")
        self.write("AUTO", "local dload DATA\\MAP.DAT 80090000\r\nlocal load main\r\ngo\r\n\x1a")
        start = ".space 0x30;" + printing("libps") + "jr $ra; .org 0x400; jr $ra; jr $ra"
        library = self.assemble(start, 0x80010000).ljust(0x61000 - 4, b"\0")
        wanted = 0xDAB744BD ^ 0xFFFFFFFF
        for _ in range(32):
            wanted = (wanted ^ 0xEDB88320) << 1 | 1 if wanted >> 31 else wanted << 1
        library += struct.pack("<I", wanted ^ zlib.crc32(library) ^ 0xFFFFFFFF)
        self.write("psx.exe", exe(library + bytes(SECTOR), 0x80010000))

    def test_net_yaroze(self):
        self.make_yaroze()
        self.assert_refused(["MAIN"], "libps", "combined executable", "--firmware")
        run = self.run_of("MAIN", "--firmware", "psx.exe", "--save-state", "state")
        self.assertEqual(said(run), ["libps", "data abcd"])
        self.assertIn("added libps", self.command("firmware", "add", "psx.exe").stdout)
        self.assertEqual(said(self.run_of("AUTO")), ["libps", "data abcd"])
        self.program = "MAIN"
        self.assertIn("our own kernel, libps", self.command("MAIN", "--fields", 1).stdout)
        for name in "AUTO", "Data/Map.Dat":
            self.assert_kept(name)
        self.write("Data/Map.Dat", b"\1\0\0\0")
        self.assert_refused(["MAIN", "--state", "state"], "another build of the game")

    def test_a_net_yaroze_program_that_exits_has_ended(self):
        self.make_yaroze("jr $s7")
        done = self.command("MAIN", "--firmware", "psx.exe", "--fields", 9)
        self.assertEqual(done.stdout.count("data abcd"), 1)
        self.assertIn("it ended, by returning", done.stdout)

    def test_a_script_leads_to_its_programs_symbols(self):
        self.build('void main(void) { print("up\\n"); }')
        (self.folder / "game").mkdir()
        for name in "game.elf", "game.exe":
            (self.folder / name).rename(self.folder / "game" / name)
        run = self.run_of(self.write("start.txt", "local load game\\game.exe\n"))
        self.assertEqual((said(run), calls(run, "main")), (["up"], 1))

    def test_a_script_reads_above_its_folder_only_where_it_is_allowed(self):
        self.build("int main(void) { for (;;); }")
        (self.folder / "project/part").mkdir(parents=True)
        (self.folder / "game.exe").rename(self.folder / "project/game.exe")
        script = self.write("project/part/auto", "local load ..\\GAME.EXE\n")
        self.assert_refused([script], "outside the script's folder", "--folder")
        self.assertEqual(self.command(script, "--folder", "project", "--fields", 1).returncode, 0)
        for folder in "project/part", "missing":
            self.assert_refused([script, "--folder", folder], "outside the folder that was given")

    def test_a_bad_script_is_refused_by_its_line(self):
        for line, phrase in (
            ("local dload ..\\secret 80090000", "outside the script's folder"),
            ("local dload data/../../secret 80090000", "outside the script's folder"),
            ("local dload /secret 80090000", "outside the script's folder"),
            ("local dload C:\\secret 80090000", "outside the script's folder"),
            ("local dload gone.tim 80090000", "gone.tim"),
            ("local dload auto", "hexadecimal"),
            ("dload auto 80090000", "expected"),
        ):
            self.assert_refused([self.write("auto", f"\n{line}\n")], "auto:2", phrase)
        self.assert_refused([self.write("auto", "go\n")], "no program")

    def test_a_users_bios_is_booted_unseen_and_overheard(self):
        bios = """
            li $8, 500000; 1: addiu $8, -1; bnez $8, 1b
            li $8, 0x80; la $9, vectors; 2: lw $10, 0($9); sw $10, 0($8)
            addiu $8, 4; addiu $9, 4; bne $8, 0xB8, 2b
            la $8, printf; sw $8, 0x300 + 4 * 0x3F; la $8, halt; sw $8, 0x300 + 4 * 0x40
            li $8, 0x80030000; jalr $8
            printf: jr $ra
            halt: b halt
            .set noreorder
            vectors: li $9, 0x40; nop; nop; nop; nop; nop; nop; nop
            sll $8, $9, 2; lw $8, 0x300($8); nop; jr $8"""
        self.write("bios.bin", self.assemble(bios, 0xBFC00000).ljust(512 << 10, b"\0"))
        self.build('void main(void) { print("%d up\\n", 7); work(900000); __asm__("break"); }')
        result = super(PlayStationTest, self).result("--firmware", "bios.bin", status=3)
        run = result["runs"][0]
        self.assertIn("bios with CRC", run["firmware"])
        self.assertEqual((said(run), calls(run, "kernel:printf")), (["7 up"], 1))
        self.assertLess(run["messages"][0]["cycle"], 1000)
        self.assertIn("it crashed", run["stopped"])
        self.write(
            "bios.bin", self.assemble("li $8, 0x40000000; jr $8", 0xBFC00000).ljust(512 << 10)
        )
        self.assert_refused(["game.exe", "--firmware", "bios.bin"], "does not reach its shell")
