"""Builds C64 programs, and runs them on Open ROMs whatever else is installed."""

import struct

from harness import HERE, ProductTest

FIELD = 19656
LINE = 63
OPEN_ROMS = "/usr/share/open-roms/C64"


def findings(run, least="warning"):
    wanted = ("error", "warning", "note")[: ("error", "warning", "note").index(least) + 1]
    found = (finding for finding in run["findings"] if finding["severity"] in wanted)
    return sorted({(each["rule"], each["cause"], each["severity"]) for each in found}, key=str)


def crt(kind, exrom, game, chips):
    """`chips` are (bank, address, bytes)."""
    image = b"C64 CARTRIDGE   " + struct.pack(">IHHBB", 64, 0x100, kind, exrom, game) + bytes(38)
    for bank, address, data in chips:
        image += b"CHIP" + struct.pack(">IHHHH", 16 + len(data), 0, bank, address, len(data)) + data
    return image


class C64Test(ProductTest):
    program = "game.prg"

    def assemble(self, source, output, *options):
        self.write("game.asm", source + "\n")
        self.tool("acme", *options, "-o", output, "game.asm")
        return (self.folder / output).read_bytes()

    def build(self, source, header=(), symbols=True):
        labels = ["--vicelabels", "game.vs"] if symbols else []
        return self.assemble(
            (HERE / "c64.asm").read_text() + source, "game.prg", "-f", "cbm", *labels
        )

    def result(self, *options, fields=200, status=0):
        result = super().result("--firmware", OPEN_ROMS, *options, fields=fields, status=status)
        for run in result["runs"]:
            self.assertEqual(sum(run["stolen"].values()), run["time"]["stolen"])
        return result
