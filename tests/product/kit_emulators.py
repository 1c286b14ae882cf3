"""Debian's emulators, with free firmware or none.

Each is a function of a program, a model, the address of kit_frames and a count of frames. It runs
until the program has begun that frame, and returns bytes that hold the program's RAM."""

import ctypes
import os
import shutil
import struct
import subprocess
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from art_harness import ART
from c64_harness import OPEN_ROMS
from kit_harness import GUESTS
from playstation_disc import iso_sectors
from playstation_harness import FLAGS as PLAYSTATION_FLAGS

MOST_FIELDS = 1000
ROM_LAYOUT = """SECTIONS {
    .bss 0x80001000 (NOLOAD) : { *(.bss*) }
    .text 0xBFC00000 : { *(.text.reset) *(.text*) *(.rodata*) }
    /DISCARD/ : { *(.MIPS.abiflags) *(.reginfo) }
}"""


def system_ram(library):
    kind = 2
    library.retro_get_memory_data.restype = ctypes.c_void_p
    library.retro_get_memory_size.restype = ctypes.c_size_t
    return ctypes.string_at(
        library.retro_get_memory_data(kind), library.retro_get_memory_size(kind)
    )


def libretro(core, program, address, frames, read_ram=system_ram):
    """`address` is from the start of the core's RAM. Firmware is beside the program."""
    can_dupe, get_firmware, set_pixel_format, get_log, get_saves = 3, 9, 10, 27, 31
    folder = ctypes.create_string_buffer(bytes(program.parent))
    pointer, size = ctypes.c_void_p, ctypes.c_size_t
    library = ctypes.CDLL(str(next(Path("/usr/lib").glob(f"*/libretro/{core}_libretro.so"))))
    ignore = ctypes.CFUNCTYPE(size)(lambda: 0)

    @ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_uint, pointer)
    def environment(command, data):
        if command == can_dupe:
            ctypes.c_bool.from_address(data).value = True
        if command == get_log:
            pointer.from_address(data).value = ctypes.cast(ignore, pointer).value
        if command in (get_firmware, get_saves):
            pointer.from_address(data).value = ctypes.addressof(folder)
        return command in (can_dupe, get_firmware, set_pixel_format, get_log, get_saves)

    library.retro_set_environment(environment)
    for name in "video_refresh", "audio_sample_batch", "input_poll", "input_state":
        getattr(library, f"retro_set_{name}")(ignore)
    library.retro_init()
    image = program.read_bytes()
    path, data = ctypes.create_string_buffer(bytes(program)), ctypes.create_string_buffer(image)
    game = struct.pack("PPNP", ctypes.addressof(path), ctypes.addressof(data), len(image), 0)
    library.retro_load_game.restype = ctypes.c_bool
    assert library.retro_load_game(game), f"{core} did not load {program}"
    for _ in range(MOST_FIELDS):
        library.retro_run()
        ram = read_ram(library)
        if struct.unpack_from("<H", ram, address) == (frames,):
            break
    library.retro_unload_game()
    library.retro_deinit()
    return ram


def gambatte(program, model, address, frames):
    """It picks its model by the cartridge's header."""
    with tempfile.TemporaryDirectory() as folder:
        image = bytearray(program.read_bytes())
        image[0x143] = 0x80 if model == "cgb" else 0
        (copy := Path(folder) / program.name).write_bytes(image)
        return libretro("gambatte", copy, address - 0xC000, frames)


def beetle_ram(library):
    """It shows its RAM only in a saved state."""
    library.retro_serialize_size.restype = ctypes.c_size_t
    state = ctypes.create_string_buffer(library.retro_serialize_size())
    assert library.retro_serialize(state, ctypes.c_size_t(len(state)))
    return state.raw.partition(b"MainRAM.data8")[2][4:][: 2 << 20]


def beetle(program, model, address, frames, file="disc.cue"):
    """Its BIOS is kit/playstation_rom.c, which holds the program. The disc gives the region,
    and Beetle aborts if its error codes are wrong."""
    name, bios, mode = {"ntsc": ("SLUS", 5501, 0), "pal": ("SLES", 5502, 8)}[model]
    with tempfile.TemporaryDirectory() as place:
        folder = Path(place)
        settings = f"BOOT = cdrom:\\{name}_000.00;1\r\n".encode()
        (folder / "disc.iso").write_bytes(b"".join(iso_sectors({"SYSTEM.CNF": settings})))
        subprocess.run([ART, "playstation-disc", "disc.iso", "disc.cue"], cwd=folder, check=True)
        (folder / "game.ld").write_text(ROM_LAYOUT)
        for command in (
            ("gcc", *PLAYSTATION_FLAGS, f'-DPROGRAM="{program}"', f'-DFILE="{file}"',
             f"-DMODE={mode}", "-o", "rom.elf", GUESTS / "playstation_rom.c"),
            ("objcopy", "-O", "binary", "--pad-to", "0xBFC80000", "rom.elf", f"scph{bios}.bin"),
        ):  # fmt: skip
            subprocess.run([f"mipsel-linux-gnu-{command[0]}", *command[1:]], cwd=folder, check=True)
        # It talks as it goes, and does not start twice in one process.
        with ProcessPoolExecutor(1, initializer=silence) as pool:
            job = "mednafen_psx", folder / "disc.cue", address & 0x1FFFFF, frames, beetle_ram
            return pool.submit(libretro, *job).result()


def silence():
    for stream in 1, 2:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)


MAME_SCRIPT = """
local cpu = manager.machine.devices["%(cpu)s"]
local memory = cpu.spaces["program"]
local field = 0
emu.register_frame_done(function()
    field = field + 1
    %(each_field)s
    if memory:read_u16(%(address)d) == %(frames)d then
        local file = io.open("ram", "wb")
        file:write(memory:read_range(%(first)d, %(last)d, 8))
        file:close()
        manager.machine:exit()
    end
end)
"""


def mame(system, files, options, ram=range(0x8000), **script):
    """MAME grumbles at firmware that is not the original, and runs it."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / system).mkdir()
        for file, data in files.items():
            (folder / system / file).write_bytes(data)
        (folder / "script.lua").write_text(MAME_SCRIPT % dict(script, first=ram[0], last=ram[-1]))
        done = subprocess.run(
            [
                shutil.which("mame") or "/usr/games/mame", system, *options, "-noreadconfig",
                "-rompath", ".", "-homepath", ".", "-video", "none", "-sound", "none",
                "-skip_gameinfo", "-noplugins", "-seconds_to_run", str(MOST_FIELDS // 50),
                "-nothrottle", "-autoboot_script", "script.lua",
            ],
            cwd=folder, capture_output=True, text=True, timeout=120,
            env={"HOME": name, "SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"},
        )  # fmt: skip
        assert (folder / "ram").exists(), done.stdout + done.stderr
        return (folder / "ram").read_bytes()


def c64_address_decoder():
    """MAME wants the fuses of the C64's PLA. These give the memory map with no cartridge."""
    inputs = "cas loram hiram charen va14 a15 a14 a13 a12 ba vic read exrom game va13 va12".split()
    outputs = "not_ram basic kernal characters colour_write io roml romh".split()
    d000 = "!vic a15 a14 !a13 a12"
    terms = [
        ("!vic read a15 !a14 a13 loram hiram", "basic not_ram"),
        ("!vic read a15 a14 a13 hiram", "kernal not_ram"),
        ("vic va14 !va13 va12", "characters not_ram"),
        (f"{d000} !cas !read", "colour_write"),
        ("cas", "not_ram"),
    ]
    for mapped in "loram", "hiram":
        terms.append((f"{d000} {mapped} read !charen", "characters not_ram"))
        terms.append((f"{d000} {mapped} charen read ba", "io not_ram"))
        terms.append((f"{d000} {mapped} charen !read", "io not_ram"))
    fuses = []
    for needs, selects in terms:
        fuses += [sign + name not in needs.split() for name in inputs for sign in ("!", "")]
        fuses += [name not in selects.split() for name in outputs]
    fuses += [False] * (48 - len(terms)) * (2 * len(inputs) + len(outputs))
    fuses += [name != "not_ram" for name in outputs]  # the rest are active low
    bits = sum(fuse << place for place, fuse in enumerate(fuses))
    return len(fuses).to_bytes(4, "big") + bits.to_bytes(len(fuses) // 8, "little")


def mame_c64(program, model, address, frames):
    """Once Open ROMs have started, the program is put in RAM and entered as SYS would."""
    roms = {"basic": "901226-01.u3", "kernal": "901227-03.u4", "chargen": "901225-01.u5"}
    files = {name: (Path(OPEN_ROMS) / part).read_bytes() for part, name in roms.items()}
    files["906114-01.u17"] = c64_address_decoder()
    code = ",".join(map(str, program.read_bytes()[2:]))
    load = f"""if field == 30 then
        for offset, byte in ipairs({{{code}}}) do memory:write_u8(0x0800 + offset, byte) end
        cpu.state["PC"].value = 0x080D
    end"""
    system = {"pal": "c64p", "ntsc": "c64"}[model]
    script = {"cpu": ":u7", "each_field": load, "address": address, "frames": frames}
    return mame(system, files, ["-iec8", ""], **script)


def mame_sam(program, model, address, frames):
    """Its ROM only copies the program to page 1, and enters it as BASIC would."""
    code = program.read_bytes()
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "rom.asm").write_text(
            f"""
            di
            ld a, 1
            out (251), a
            ld a, $7E
            out (252), a
            ld hl, program
            ld de, $8000
            ld bc, {len(code)}
            ldir
            jp $8000
        program:
        """
        )
        subprocess.run(["pasmo", "rom.asm", "rom.bin"], cwd=folder, check=True)
        rom = ((Path(folder) / "rom.bin").read_bytes() + code).ljust(0x8000, b"\0")
    script = {"cpu": ":maincpu", "each_field": "", "address": address, "frames": frames}
    return mame("samcoupe", {"rom31.z5": rom}, ["-drive1", "", "-drive2", ""], **script)


def mame_vectrex(program, entry, address, frames):
    """Its ROM only sets up the VIA, the stack and the interrupt's vector as a BIOS does."""
    code = bytes.fromhex("10CE CBEA  86D0 1F8B")  # lds, and DP
    for register, value in (2, 0x9F), (3, 0xFF), (0, 0x01), (11, 0x98), (12, 0xCC):
        code += bytes((0x86, value, 0x97, register))  # lda, sta
    code += b"\x7E" + entry.to_bytes(2, "big")  # jmp
    rom = code.ljust(0x2000 - 8, b"\0") + bytes.fromhex("CBF8 CBFB CBFB E000")
    files = {"exec_rom.bin": rom}
    script = {"cpu": ":maincpu", "each_field": "", "address": address, "frames": frames}
    return mame("vectrex", files, ["-cart", program], range(0xC800, 0xCC00), **script)
