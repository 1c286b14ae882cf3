"""The PlayStation's DMA, pad, discs and counter rules, as programs meet them."""

import wave

from playstation_disc import RAW_SECTOR, SECTOR, disc_time, iso_sectors, raw_image
from playstation_harness import PlayStationTest

SAY = r"""
__asm__(".text; .set push; .set noreorder; say: li $10, 0xA0; jr $10; li $9, 0x3F; .set pop");
void say(const char *format, ...);
#define HALF(offset) (*(volatile unsigned short *)(0x1F801000 + (offset)))
#define BYTE(offset) (*(volatile unsigned char *)(0x1F801000 + (offset)))
u32 buffer[4096];

/* Returns the cycles that it took. */
u32 transfer(u32 channel, void *address, u32 count, u32 control)
{
    DPCR |= 8 << 4 * channel;
    DMA(channel, 0) = (u32)address;
    DMA(channel, 1) = count;
    COUNTER(2, 1) = 0x200;
    DMA(channel, 2) = control;
    while (DMA(channel, 2) & 1 << 24)
        ;
    return 8 * COUNTER(2, 0);
}
"""


class DeviceTest(PlayStationTest):
    def said(self, run):
        return [message["text"] for message in run["messages"]]

    def play(self, body, *options, helpers="", **keywords):
        source = f"{SAY}{helpers}void main(void) {{ take_interrupts(1); {body} for (;;) vsync(); }}"
        return self.profile(source, *options, **keywords)


class Transfers(DeviceTest):
    def test_clearing_a_table_links_it_and_takes_the_bus_for_17_cycles_in_16_words(self):
        body = """transfer(6, buffer + 4095, 4096, 0x11000002);
            say("%x %x\\n", buffer[0], (u32)buffer + 4 * 4094 - buffer[4095]);"""
        run = self.play(body, fields=3)
        self.assertEqual(self.said(run), ["ffffff 80000000"])
        self.assertEqual(run["time"]["stolen"], 4096 * 17 // 16)

    def test_sound_goes_to_the_spu_and_back_at_its_pace_and_interrupts(self):
        body = """for (u32 i = 0; i < 1024; i++) buffer[i] = i * i;
            DICR = 0x900000; HALF(0xDA6) = 0x200; HALF(0xDAA) = 0x20;
            say("%d\\n", transfer(4, buffer, 0x400010, 0x01000201));
            HALF(0xDA6) = 0x200; HALF(0xDAA) = 0x30;
            transfer(4, buffer + 1024, 0x400010, 0x01000200);
            say("%d %x %x %x\\n", buffer[1024 + 1000], DICR, I_STAT & 8, DMA(4, 1));"""
        cycles, rest = self.said(self.play(body, fields=3))
        self.assertAlmostEqual(int(cycles), (1024 - 16) * 64, delta=100)
        self.assertEqual(rest, "1000000 90900000 8 10")

    def test_the_decoder_takes_and_gives_by_dma(self):
        body = """IO(0x824) = 0xE0000000;
            IO(0x820) = 0x40000000; for (u32 i = 0; i < 16; i++) IO(0x820) = 0x02020202;
            IO(0x820) = 0x60000000; for (u32 i = 0; i < 32; i++) IO(0x820) = i < 4 ? 0x5A825A82 : 0;
            for (u32 i = 0; i < 64; i++) buffer[i] = 0xFE000400 + 4 * i;
            IO(0x820) = 0x28000040; DPCR |= 8;
            DMA(0, 0) = (u32)buffer; DMA(0, 1) = 0x20020; DMA(0, 2) = 0x01000201;
            say("%x\\n", DMA(0, 2));
            transfer(1, buffer + 64, 0x200020, 0x01000200);
            say("%x %x %x\\n", DMA(0, 2), buffer[64 + 16], buffer[64 + 1023]);"""
        self.assertEqual(self.said(self.play(body, fields=3)), ["1000201", "201 81818181 bfbfbfbf"])

    def test_what_is_lacking_stops_the_run_by_name(self):
        for body, phrase in (
            ("transfer(5, buffer, 1, 0x11000000);", "expansion port"),
            ("BYTE(0x800) = 0; BYTE(0x801) = 6;", "reads the CD"),
        ):
            self.assertIn(phrase, str(self.play(body, status=3)["stopped"]))


class Pad(DeviceTest):
    def test_a_program_reads_the_buttons_of_a_script(self):
        helpers = """u32 exchange(u32 byte) {
            BYTE(0x40) = byte; while (!(HALF(0x44) & 2)) ; work(500); return BYTE(0x40); }"""
        body = """HALF(0x48) = 0x0D; HALF(0x4E) = 0x88;
            for (u32 last = 0xFFFF, now;; last = now, HALF(0x4A) = 0, vsync()) {
                HALF(0x4A) = 3; exchange(1); exchange(0x42); exchange(0);
                now = exchange(0); now |= exchange(0) << 8;
                if (now != last) say("%04x\\n", now ^ 0xFFFF);
            }"""
        names = "select start up right down left l2 r2 l1 r1 triangle circle cross square".split()
        script = "".join(f"at {1 + i} press {name} for 1\n" for i, name in enumerate(names))
        run = self.play(body, "--input", self.write("script.txt", script), helpers=helpers)
        bits = [1 << bit for bit in (0, *range(3, 16))]
        self.assertEqual(self.said(run), [f"{bit:04x}" for bit in (*bits, 0)])


# As the SDKs have it.
VSYNC = """u32 last; volatile u32 shown;
u32 VSync(int mode) {
    u32 lines = (COUNTER(1, 0) - last) & 0xFFFF;
    if (mode == 0) { vsync(); last = COUNTER(1, 0); }
    return lines; }
u32 GetRCnt(u32 number) { return COUNTER(number, 0) & 0xFFFF; }
void ResetRCnt(u32 number) { COUNTER(number, 0) = 0; }
"""


class CounterRules(DeviceTest):
    def findings(self, frame, start=""):
        body = f"COUNTER(1, 1) = 0x100; {start} for (;;) {{ {frame} VSync(0); }}"
        self.found = self.play(body, helpers=VSYNC, fields=6)["findings"]
        return [(each["rule"], each["severity"]) for each in self.found]

    def test_a_span_longer_than_the_round_is_a_wrap(self):
        frame = "u32 start = GetRCnt(2); work(%d); shown = (GetRCnt(2) - start) & 0xFFFF;"
        self.assertEqual(self.findings(frame % 70000), [("counter-wrap", "error")])
        self.assertEqual(self.findings(frame % 60000), [])
        self.assertEqual(self.findings(frame % 70000, "COUNTER(2, 1) = 0x200;"), [])

    def test_so_is_one_from_a_reset(self):
        frame = "ResetRCnt(2); work(%d); shown = GetRCnt(2); %s"
        flag = "if (COUNTER(2, 1) & 0x1000) shown += 0x10000;"
        self.assertEqual(self.findings(frame % (70000, "")), [("counter-wrap", "error")])
        self.assertEqual(self.findings(frame % (60000, "")), [])
        self.assertEqual(self.findings(frame % (70000, flag)), [])
        self.assertEqual(self.findings(frame % (140000, flag)), [("counter-wrap", "error")])

    def test_a_counter_that_seeds_a_generator_measures_nothing(self):
        self.assertEqual(self.findings("shown = shown * 5 + GetRCnt(2);"), [])

    def test_vsync_after_a_long_load_wraps_only_if_its_result_is_used(self):
        load = "COUNTER(1, 2) = 500; COUNTER(1, 1) = 0x108; VSync(0); vsync(); vsync();"
        self.assertEqual(self.findings("", load), [])
        self.assertEqual(self.findings("shown = VSync(1);", load), [("counter-wrap", "error")])

    def test_resetting_the_counter_of_vsync_spoils_its_result(self):
        frame = "work(9000); ResetRCnt(%d); work(9000); shown = VSync(1);"
        self.assertEqual(self.findings(frame % 1), [("counter-reset", "error")])
        self.assertIn("ResetRCnt", str(self.found))
        self.assertEqual(self.findings(frame % 0), [])

    def test_a_reset_is_a_note_if_nothing_uses_the_span_and_setting_up_again_is_not_even_that(self):
        self.assertEqual(self.findings("ResetRCnt(1);"), [("counter-reset", "note")])
        self.assertEqual(self.findings("COUNTER(1, 1) = 0x100;"), [])


# Says where each track starts and the disc ends, and reads the volume's name for itself by DMA.
READER = r"""
u32 await(u32 kind)
{
    u32 answer = 0;
    BYTE(0x800) = 1;
    while ((BYTE(0x803) & 7) != kind)
        ;
    BYTE(0x803) = 7;
    while (BYTE(0x800) & 0x20)
        answer = answer << 8 | BYTE(0x801);
    BYTE(0x800) = 0;
    return answer;
}

u32 order(u32 command, u32 count, u32 parameters)
{
    BYTE(0x800) = 0;
    while (count--)
        BYTE(0x802) = parameters >> 8 * count;
    BYTE(0x801) = command;
    return await(3);
}

void main(void)
{
    take_interrupts(1);
    for (u32 track = order(0x13, 0, 0) & 0xFF; track != -1; track--)
        say("%d at %04x\n", track, order(0x14, 1, track) & 0xFFFF);
    order(2, 3, 0x000216);
    order(6, 0, 0);
    await(1);
    BYTE(0x803) = 0x80;
    transfer(3, buffer, 512, 0x11000000);
    say("%.5s\n", (char *)buffer + 1);
    order(9, 0, 0);
    await(2);
    for (;;)
        vsync();
}
"""
DATA_SECTORS = 75
ONE_TRACK = ["1 at 0002", "0 at 0003", "CD001"]
SHEET = 'FILE "disc.bin" BINARY\n  TRACK 01 MODE2/2352\n    INDEX 01 00:00:00\n'


class Discs(DeviceTest):
    def setUp(self):
        super().setUp()
        self.build(SAY + READER, symbols=False)
        self.code = (self.folder / "game.exe").read_bytes()
        settings = b"BOOT = cdrom:\\bin\\game.exe;1\r\nTCB=4\r\nEVENT = 10\r\nSTACK = 801FFF00\r\n"
        self.sectors = iso_sectors({"BIN": {"GAME.EXE": self.code}, "SYSTEM.CNF": settings})
        self.sectors += [bytes(SECTOR)] * (DATA_SECTORS - len(self.sectors))
        self.write("disc.bin", raw_image(self.sectors))

    def boot(self, name, content):
        self.program = self.write(name, content)
        return self.said(self.result()["runs"][0])

    def test_a_disc_boots_from_each_kind_of_image(self):
        self.assertEqual(self.boot("disc.bin", raw_image(self.sectors)), ONE_TRACK)
        self.assertEqual(self.boot("disc.iso", b"".join(self.sectors)), ONE_TRACK)
        self.assertEqual(self.boot("disc.cue", SHEET), ONE_TRACK)
        self.assertEqual(self.said(self.run_game()), ONE_TRACK)
        self.assertIn(
            "CD001", self.boot("plain.iso", b"".join(iso_sectors({"PSX.EXE": self.code})))
        )

    def test_a_full_disc_is_past_the_limit_on_files_but_boots(self):
        with (self.folder / "disc.bin").open("ab") as image:
            image.truncate(70 * 60 * 75 * RAW_SECTOR)
        self.program = "disc.bin"
        self.assertIn("0 at 7002", self.said(self.result()["runs"][0]))

    def test_sheets_as_tools_save_them(self):
        self.write("My Game.bin", raw_image(self.sectors))
        for sheet in (
            "\ufeff" + SHEET.replace("\n", "\r\n"),
            'REM made by a tool\nTITLE "A game"\n' + SHEET.lower().replace(" 01", " 1").rstrip(),
            SHEET.replace("disc.bin", "build/disc.bin"),
            SHEET.replace("disc.bin", "C:\\Games\\DISC.BIN"),
            SHEET.replace('"disc.bin"', "My Game.bin").replace("  ", "\t"),
        ):
            self.assertEqual(self.boot("DISC.CUE", sheet), ONE_TRACK, sheet)

    def test_audio_tracks_in_one_file_or_several(self):
        data, second = raw_image(self.sectors), bytes(75 * RAW_SECTOR)
        tracks = ["3 at 0010", "2 at 0005", "1 at 0002", "0 at 0011", "CD001"]
        self.write("all.bin", data + 6 * second)
        sheet = (
            SHEET.replace("disc", "all")
            + f"TRACK 02 AUDIO\nPREGAP 00:02:00\nINDEX 01 {disc_time(75)}\n"
            f"TRACK 03 AUDIO\nINDEX 00 {disc_time(300)}\nINDEX 01 {disc_time(450)}\n"
        )
        self.assertEqual(self.boot("all.cue", sheet), tracks)
        self.write("two.bin", 5 * second)
        with wave.open(str(self.folder / "three.wav"), "wb") as sound:
            sound.setparams((2, 2, 44100, 0, "NONE", ""))
            sound.writeframes(second)
        sheet = (
            SHEET
            + 'FILE "two.bin" BINARY\nTRACK 02 AUDIO\nINDEX 00 00:00:00\nINDEX 01 00:02:00\n'
            'FILE "three.wav" WAVE\nTRACK 03 AUDIO\nPREGAP 00:02:00\nINDEX 01 00:00:00\n'
        )
        self.assertEqual(self.boot("parts.cue", sheet), tracks)

    def test_a_sheet_reaches_nothing_outside_its_folder(self):
        (self.folder / "inner").mkdir()
        for path in "../disc.bin", "..\\disc.bin", "x/../../disc.bin", self.folder / "disc.bin":
            name = self.write("inner/disc.cue", SHEET.replace("disc.bin", str(path)))
            self.assert_refused([name], "inner/disc.cue:1", "inner/disc.bin", "in its folder")

    def test_bad_discs_are_refused_with_their_cause(self):
        for sheet, phrase in (
            ("", "no TRACK"),
            (SHEET.replace("BINARY", "MP3"), "disc.cue:1: expected FILE"),
            (SHEET.replace("MODE2/2352", "CDG"), "not `CDG`"),
            (SHEET.replace("00:00:00", "00:00:75"), "disc.cue:3: expected a time"),
            (SHEET + "TRACK 03 AUDIO\n", "numbered in order"),
            (SHEET + "TRACK 02 AUDIO\n", "INDEX 01"),
            (SHEET + "TRACK 02 AUDIO\nINDEX 01 10:00:00\n", "the file ends before"),
        ):
            self.assert_refused([self.write("disc.cue", sheet)], phrase)
        for files, phrase in (
            ({}, "neither SYSTEM.CNF nor PSX.EXE"),
            ({"SYSTEM.CNF": b"BOOT=cdrom:\\GONE.EXE;1"}, "GONE.EXE"),
            ({"SYSTEM.CNF": b"BOOT2 = cdrom0:\\A.ELF;1"}, "PlayStation 2"),
        ):
            self.assert_refused([self.write("bad.iso", b"".join(iso_sectors(files)))], phrase)
        self.assert_refused(
            [self.write("cut.iso", b"".join(self.sectors[:21]))], "image ends before"
        )
