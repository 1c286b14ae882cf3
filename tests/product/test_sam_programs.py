"""The SAM Coupé's kinds of program, its drive and its ROM."""

import binascii
import gzip
import struct

from harness import ProductTest

PAGE = 16384
BASIC, CODE = 16, 19
PASSED = "FF0"

# A program jumps to `pass` if all is well, which calls a routine whose address ends in PASSED.
PROGRAM = """
        org {origin}
        di
{body}
fail    jr fail
pass    ld sp,$+100
        call passed
        jr fail
        org {origin} + 0{passed}h
passed  ret
{data}
"""

# `command` gives the drive the command in A, on the side whose port is C. It stores the bytes that
# come from HL on, and returns the status less the motor's bit.
DRIVER = """
command out (c),a
poll    in a,(224)
        bit 1,a
        jr z,idle
        ld a,(moving)
        and a
        jr nz,poll
        in a,(227)
        ld (hl),a
        inc hl
        jr poll
idle    rrca
        jr c,poll
        rlca
        and 7fh
        ret
moving  db 0
seek    out (227),a
        ld a,10h
move    ld (moving),a
        ld c,224
        call command
        ld b,a
        xor a
        ld (moving),a
        ld a,b
        ret
read    out (226),a
        ld a,80h
fetch   ld hl,0c000h
        jr command
"""

# Stands in for the ROM. It has a routine at $0100 and, on F9, boots as the real one does.
ROM = """
        org 0
        ld sp,4f00h
        im 1
        ei
key     ld a,0fbh
        in a,(249)
        rla
        jr c,key
        jp boot
        org 38h
        ei
        ret
        org 100h
        ld a,42
        ret
boot    di
        ld a,29
        out (251),a
        ld a,4
        out (227),a
        ld a,10h
        out (224),a
seeking in a,(224)
        rrca
        jr c,seeking
        ld a,1
        out (226),a
        ld a,80h
        out (224),a
        ld hl,8000h
        ld bc,227
        inir
        inir
        ei
        jp 8009h
"""

# A boot sector: copies the rest of track 4 to page 1, paged in at $0000, then does `then`.
BOOT_SECTOR = """
        org 8009h
        di
        ld a,21h
        out (250),a
        ld hl,0
        ld e,2
next    ld a,e
        out (226),a
        ld a,80h
        out (224),a
        ld bc,227
        inir
        inir
        dec hl
        dec hl
        inc e
        ld a,e
        cp 11
        jr nz,next
{then}
        org 8100h
        db "BOOT"
        org 81fdh
        db 0
"""


def entry(name, data, kind=CODE, start=0x8000, execute=0x8000):
    """A file. Its addresses are BASIC's, in which RAM starts at 16384."""
    return name, data, kind, start, execute


def paged(page, offset):
    return struct.pack("<BH", page, offset)


def sectors_of(*files):
    """A SAMDOS disk, as the bytes of each (cylinder, side, sector) that is used."""
    free = [(c, s, n) for s in (0, 1) for c in range(80) for n in range(1, 11)][40:]
    sectors, directory = {}, b""
    for name, data, kind, start, execute in files:
        body = bytes(9) + data
        blocks = [body[at:][:510] for at in range(0, len(body), 510)]
        places = [free.pop(0) for _ in blocks]
        links = [bytes([c + 128 * s, n]) for c, s, n in places] + [bytes(2)]
        for place, block, link in zip(places, blocks, links[1:]):
            sectors[place] = block.ljust(510, b"\0") + link
        line = bytes([kind]) + name.ljust(10).encode() + struct.pack(">H", len(blocks)) + links[0]
        line = line.ljust(236, b"\0") + paged(start // PAGE - 1, 0x8000 + start % PAGE)
        line += paged(*divmod(len(data), PAGE))
        line += paged(execute // PAGE, 0x8000 + execute % PAGE) if execute else b"\xff" * 3
        directory += line.ljust(256, b"\0")
    for at in range(0, len(directory), 512):
        sectors[at // 5120, 0, at // 512 % 10 + 1] = directory[at:][:512].ljust(512, b"\0")
    return sectors


def track_of(sectors, cylinder, side):
    return b"".join(sectors.get((cylinder, side, n), bytes(512)) for n in range(1, 11))


def mgt(sectors):
    return b"".join(track_of(sectors, c, s) for c in range(80) for s in (0, 1))


def sad(sectors):
    header = b"Aley's disk backup" + bytes([2, 80, 10, 8])
    return header + b"".join(track_of(sectors, c, s) for s in (0, 1) for c in range(80))


def edsk(sectors, odd_track=None):
    """`odd_track` is cylinder 20 of the first side, as (number, size code, ST1, ST2, bytes)."""
    tracks = []
    for c, s in ((c, s) for c in range(80) for s in (0, 1)):
        order = 1, 6, 2, 7, 3, 8, 4, 9, 5, 10
        listed = [(n, 2, 0, 0, sectors.get((c, s, n), bytes(512))) for n in order]
        listed = odd_track if (c, s) == (20, 0) and odd_track is not None else listed
        head = b"Track-Info\r\n".ljust(16, b"\0") + bytes([c, s, 0, 0, 2, len(listed), 78, 0])
        head += b"".join(struct.pack("<6BH", c, s, *each[:4], len(each[4])) for each in listed)
        tracks.append(head.ljust(256, b"\0") + b"".join(each[4] for each in listed))
    header = b"EXTENDED CPC DSK File\r\nDisk-Info\r\n".ljust(48, b"\0") + bytes([80, 2, 0, 0])
    header += bytes(len(track) // 256 for track in tracks)
    return header.ljust(256, b"\0") + b"".join(tracks)


def expect(value, load=""):
    return f" {load}\n cp {value}\n jp nz,fail\n"


def delay(rounds):
    """Each takes about 20 fields."""
    inner = "slow dec bc\n ld a,b\n or c\n jr nz,slow\n"
    return f" ld bc,0\n ld d,{rounds}\n{inner} dec d\n jr nz,slow\n"


def passes(run):
    return sum(each["calls"] for each in run["functions"] if each["name"].endswith(PASSED))


class DiskTest(ProductTest):
    def command(self, *words, **keywords):
        """With no ROM unless one is given, whatever is installed."""
        firmware = () if "--firmware" in words else ("--firmware", "none")
        return super().command(*words, *firmware, **keywords)

    def assemble(self, source):
        self.tool("pasmo", self.write("source.asm", source), "source.bin")
        return (self.folder / "source.bin").read_bytes()

    def code(self, body=" jp pass", origin=0x8000, data=""):
        return self.assemble(PROGRAM.format(origin=origin, body=body, passed=PASSED, data=data))

    def use(self, name, content):
        self.program = self.write(name, content)

    def use_disk(self, *files):
        self.use("game.mgt", mgt(sectors_of(*files)))

    def rom(self, source=ROM):
        return "--firmware", self.write("sam.rom", self.assemble(source).ljust(2 * PAGE, b"\0"))

    def boot_file(self, then):
        return self.assemble(BOOT_SECTOR.format(then=then))

    def assert_passes(self, *options, fields=40):
        run = self.run_game(*options, fields=fields)
        self.assertEqual(passes(run), 1)
        return run


class Images(DiskTest):
    def test_every_format_starts_the_same_program_and_is_never_written(self):
        # The program lies across the change of sides.
        disk = sectors_of(entry("filler", bytes(757 * 510)), entry("AUTO game", self.code()))
        images = {"a.mgt": mgt(disk), "b.dsk": mgt(disk), "c.sad": sad(disk), "d.dsk": edsk(disk)}
        images |= {"packed-" + name: gzip.compress(image) for name, image in images.items()}
        images |= {"E.MGT.GZ": images["packed-a.mgt"], "f": images["packed-a.mgt"]}
        images |= {"g": images["a.mgt"], "h": images["c.sad"], "i": images["d.dsk"]}
        for name, image in images.items():
            with self.subTest(name):
                self.use(name, image)
                self.assert_passes()
                self.assertEqual((self.folder / name).read_bytes(), image)

    def test_the_first_auto_running_code_file_starts(self):
        stuck = self.code("")
        self.use_disk(
            entry("samdos2", self.boot_file(""), execute=None),
            entry("other", stuck),
            entry("auto gone", stuck, kind=0),
            entry("auto data", stuck, execute=None),
            entry("auto game", self.code(), kind=CODE | 0xC0),
            entry("auto later", stuck),
        )
        self.assert_passes()

    def test_code_is_entered_with_the_roms_paging(self):
        cases = (0x6000, 0x6000, 1), (0xE000, 0xE000, 1), (0x52000, 0xA000, 19)
        for address, origin, hmpr in cases:
            with self.subTest(address):
                code = self.code(expect(hmpr, "in a,(251)") + " jp pass", origin)
                self.use_disk(entry("auto", code, start=address, execute=address))
                self.assert_passes()

    def test_an_sbt_file_boots_and_reads_the_rest_of_itself(self):
        self.use("game.sbt", self.boot_file(" jp 0") + self.code(origin=0))
        self.assert_passes()
        self.assert_passes(*self.rom())

    def test_an_sbt_file_with_no_boot_sector_starts_at_32768(self):
        self.use("game.sbt", self.code())
        self.assert_passes()

    def test_a_disk_that_cannot_start_without_the_rom_says_why(self):
        dos = entry("samdos2", self.boot_file(""), execute=None)
        for file, why in (
            (entry("auto load", b"\xff", kind=BASIC), "`auto load` is a BASIC program"),
            (entry("auto data", b"1", execute=None), "`auto data` has no execution address"),
            (entry("game", b"1"), "no auto-running file"),
        ):
            with self.subTest(why):
                self.use_disk(dos, file)
                self.assert_refused([self.program], self.program, why, "rastertime firmware add")

    def test_bad_images_are_refused(self):
        disk = sectors_of(entry("auto", self.code()))
        packed, extended = gzip.compress(mgt(disk)), edsk(disk)
        for name, image, why in (
            ("short.mgt", mgt(disk)[:-1], "truncated"),
            ("long.mgt", mgt(disk) + bytes(1025), "819,200"),
            ("cut.dsk", packed[: len(packed) // 2], "truncated"),
            ("crc.dsk", packed[:-8] + bytes(4) + packed[-4:], "damaged"),
            ("huge.dsk", gzip.compress(bytes(5 << 20)), "over 4 MiB"),
            ("short.sad", sad(disk)[:-1], "truncated"),
            ("header.sad", sad(disk)[:20], "truncated"),
            ("sides.sad", sad(disk).replace(b"up\x02", b"up\x03"), "3 sides"),
            ("plain.sad", b"text", "not a SAD image"),
            ("short.dsk", extended[:20000], "track 1 of side 2"),
            ("header.dsk", extended[:100], "truncated"),
            ("track.dsk", extended.replace(b"Track-Info", b"Wrong-Info"), "damaged"),
            ("stored.dsk", extended[:0x11F] + b"\xff" + extended[0x120:], "damaged"),
            ("chain.mgt", mgt({**disk, (4, 0, 2): bytes(512)}), "track 0, sector 0"),
            ("high.mgt", mgt(sectors_of(entry("auto", bytes(PAGE + 1), start=32 * PAGE))), "512K"),
            ("long.sbt", bytes(800000), "too long"),
        ):
            with self.subTest(name):
                self.assert_refused([self.write(name, image)], name, why)


class Drive(DiskTest):
    def check(self, body, more=None, odd_track=None):
        code = self.code(" ld sp,0c000h\n" + body + " jp pass", data=DRIVER)
        self.use("game.dsk", edsk({**sectors_of(entry("auto", code)), **(more or {})}, odd_track))
        image = (self.folder / self.program).read_bytes()
        self.assert_passes()
        self.assertEqual((self.folder / self.program).read_bytes(), image)

    def test_a_sector_is_read_from_either_side(self):
        body = " ld a,30\n call seek\n" + expect(30, "in a,(225)")
        for port, first in (224, 11), (228, 22):
            body += f" ld c,{port}\n ld a,7\n" + expect(0, "call read") + expect(0xC2, "ld a,h")
            body += expect(first, "ld a,(0c000h)") + expect(first + 1, "ld a,(0c1ffh)")
        self.check(body, {(30, s, 7): bytes([n] * 511 + [n + 1]) for s, n in ((0, 11), (1, 22))})

    def test_the_head_steps_and_is_restored(self):
        body = ""
        for command, track in (0x58, 1), (0x38, 2), (0x38, 3), (0x78, 2), (0x38, 1), (0x08, 0):
            body += f" ld a,{command}\n call move\n" + expect(0 if track else 4, "and 1ch")
            body += expect(track, "in a,(225)")
        # A step that leaves the track register alone fails to verify.
        self.check(body + " ld a,4ch\n call move\n" + expect(0x10, "and 1ch"))

    def test_many_sectors_are_read_to_the_end_of_the_track(self):
        body = " ld a,30\n call seek\n ld a,8\n out (226),a\n ld a,90h\n"
        body += expect(0x10, "call fetch") + expect(0xC6, "ld a,h") + expect(5, "ld a,(0c400h)")
        self.check(body, {(30, 0, 10): bytes([5] * 512)})

    def test_an_address_and_a_track_are_read_with_their_crcs(self):
        field = bytes([20, 0, 77, 1])
        field += struct.pack(">H", binascii.crc_hqx(b"\xa1\xa1\xa1\xfe" + field, 0xFFFF))
        body = " ld a,20\n call seek\n"
        for command, offset in (0xC0, 0), (0xE0, 76):
            body += f" ld a,{command}\n" + expect(0, "call fetch") + expect(20, "in a,(226)")
            for at, byte in enumerate(field, 0xC000 + offset):
                body += expect(byte, f"ld a,({at})")
        self.check(body, odd_track=[(77, 1, 0, 0, bytes(256))])

    def test_the_errors_in_an_edsk_image_reach_the_status(self):
        flags = {1: (0x20, 0x20), 2: (0, 0x40), 3: (0x20, 0), 4: (1, 1)}
        body = " ld a,20\n call seek\n"
        for number, status in (1, 0x08), (2, 0x20), (3, 0x18), (4, 0x10), (5, 0x10):
            body += f" ld a,{number}\n" + expect(status, "call read")
        self.check(body, odd_track=[(n, 2, *each, bytes(512)) for n, each in flags.items()])

    def test_the_disk_is_write_protected(self):
        writes = (f" ld a,{command}\n" + expect(0x40, "call fetch") for command in (0xA0, 0xF0))
        self.check(" ld c,224\n" + "".join(writes))

    def test_a_transfer_that_is_left_alone_loses_its_data(self):
        body = " ld a,1\n out (226),a\n ld a,80h\n out (224),a\nbusy in a,(224)\n bit 0,a\n"
        self.check(body + " jr nz,busy\n" + expect(4, "and 7fh"))

    def test_the_index_hole_comes_round(self):
        body = " ld a,8\n call move\nhole in a,(224)\n and 2\n jr z,hole\n"
        self.check(body + "past in a,(224)\n and 2\n jr nz,past\n")


class Rom(DiskTest):
    CALLS_ROM = " call 100h\n" + expect(42) + " jp pass"

    def use_loader(self, work):
        """Its DOS loads the program at $0000, and does `work` before it goes there."""
        dos = self.boot_file(work + " jp 0") + self.code(origin=0)
        self.use_disk(entry("testdos", dos, execute=None), entry("auto", b"\xff", kind=BASIC))

    def test_a_rom_call_with_no_rom_names_the_address_and_the_cure(self):
        self.use_disk(entry("auto", self.code(self.CALLS_ROM)))
        stopped = self.run_game(status=3)["stopped"]
        for phrase in "$0100", "rastertime firmware add":
            self.assertIn(phrase, stopped)

    def test_code_on_a_disk_with_no_dos_can_call_the_rom(self):
        self.use_disk(entry("auto", self.code(self.CALLS_ROM)))
        self.assertIn("with CRC", self.assert_passes(*self.rom())["firmware"])

    def test_a_plain_binary_can_call_the_rom(self):
        self.use("game.bin", self.code(self.CALLS_ROM))
        self.assert_passes("--machine", "sam", "--load", "0x8000", *self.rom())

    def test_counting_starts_where_a_loader_enters_the_program(self):
        self.use_loader(delay(3))
        self.assert_passes(*self.rom(), fields=2)

    def test_a_loader_that_takes_long_is_counted_from_the_end_of_its_loading(self):
        self.use_loader(delay(8))
        self.assertEqual(passes(self.run_game(*self.rom(), fields=110)), 0)
        self.assert_passes(*self.rom(), fields=200)

    def test_a_dos_that_returns_with_no_rom_names_the_cure(self):
        self.use("dos.sbt", self.boot_file(" ld a,5fh\n out (250),a\n ret"))
        self.assertIn("rastertime firmware add", self.run_game(status=3)["stopped"])

    def test_the_rom_cannot_run_basic_from_a_disk_with_no_dos(self):
        self.use_disk(entry("auto", b"\xff", kind=BASIC))
        self.assert_refused([self.program, *self.rom()], "BASIC", "no DOS")

    def test_a_rom_that_never_reads_the_disk_is_refused(self):
        self.use_loader("")
        self.assert_refused([self.program, *self.rom(" di\n jr $")], "does not boot")

    def test_an_added_rom_is_kept_and_used(self):
        self.use_disk(entry("auto", self.code(self.CALLS_ROM)))
        self.assertIn("sam: added", self.with_home("firmware", "add", self.rom()[1]).stdout)
        (self.folder / "sam.rom").unlink()
        self.assertEqual(self.with_home(self.program, "--fields", 9).returncode, 0)
        refusing = self.with_home(self.program, "--fields", 9, "--firmware", "none")
        self.assertEqual(refusing.returncode, 3)

    def test_simcoupes_rom_is_found_unasked(self):
        folder = self.folder / ".local/share/simcoupe"
        folder.mkdir(parents=True)
        (self.folder / self.rom()[1]).rename(folder / "samcoupe.rom")
        self.assertIn("simcoupe/samcoupe.rom", self.with_home("firmware").stdout)
