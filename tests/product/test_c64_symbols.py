"""The C64's symbol files."""

import json

from c64_harness import OPEN_ROMS, C64Test
from harness import call_paths, function

# main is at $080D, draw at $081B, its loop at $081D, and sound at $0824.
GAME = """
        * = $0801
        .byte 11, 8, 0, 0, $9e, 50, 48, 54, 49, 0, 0, 0
main    sei
wait    lda $d012
        cmp #250
        bne wait
        jsr draw
        bne wait
        nop
draw    ldx #99
again   dex
        bne again
        jmp sound
        nop
sound   lda #1
        rts
"""

KICK_SYM = """.label LIVES=$81d
.namespace game {
  .label main=$80d {
    .label wait=$80e
  }
  .label draw=$81b {
    .label again=$81d
  }
}
.label sound=$824 {
}
"""

KICK_DBG = """<C64debugger version="1.0">
   <Sources values="INDEX,FILE">
      0,KickAss.jar:/include/autoinclude.asm
      1,C:\\My Games\\game.asm
   </Sources>
   <Segment name="Default" dest="" values="START,END,FILE_IDX,LINE1,COL1,LINE2,COL2">
      <Block name="Code">
         $081b,$081c,1,12,2,12,4
      </Block>
   </Segment>
   <Labels values="SEGMENT,ADDRESS,NAME,START,END,FILE_IDX,LINE1,COL1,LINE2,COL2">
      Default,$081b,draw,1,12,1,12,5
   </Labels>
</C64debugger>
"""


class Symbols(C64Test):
    def setUp(self):
        super().setUp()
        self.write("game.asm", GAME)
        self.tool("64tass", "-q", "-o", "game.prg", "game.asm")

    def run_with(self, name, content):
        self.write(name, content)
        run = self.result(fields=20)["runs"][0]
        (self.folder / name).unlink()
        return run

    def assert_draw_is_named(self, run):
        self.assertGreater(function(run, "draw")["calls"], 15)
        self.assertEqual(function(run, "draw")["address"], 0x81B)
        self.assertNotIn("again", [each["name"] for each in run["functions"]])

    def test_each_spelling_of_a_list_of_labels(self):
        lists = {
            "game.lbl": "al 081b .draw\nal 081d .again\n",
            "game.LBL": "al 00081B ._draw\nal 00081D .L001A\nal 00081B .__CODE_RUN__\n",
            "game.vs": (
                "\ufeffal C:81b .draw\r\nal C:81d .again\r\nal 8:81b .drive\r\nbreak 81b\r\n"
            ),
            "game.labels": "add_label $081B draw\n",
            "game.sym": "\tdraw\t= $81b\t; ?\n\tagain\t= $81d\n\tcount\t= 2075\n",
        }
        for name, content in lists.items():
            with self.subTest(name):
                self.assert_draw_is_named(self.run_with(name, content))

    def test_the_lists_that_64tass_writes(self):
        for options in (), ("--vice-labels",):
            self.tool("64tass", "-q", *options, "-l", "names.txt", "-o", "game.prg", "game.asm")
            self.assert_draw_is_named(self.result("--symbols", "names.txt", fields=20)["runs"][0])

    def test_the_list_that_acme_writes(self):
        self.assemble(GAME.replace(".byte", "!byte"), "game.prg", "-f", "cbm", "-l", "game.sym")
        self.assert_draw_is_named(self.result(fields=20)["runs"][0])

    def test_kickassemblers_scopes_make_functions_and_its_constants_do_not(self):
        self.write("game.vs", "al C:81b .draw")
        paths = call_paths(self.run_with("game.sym", KICK_SYM))
        self.assertEqual(
            list(paths), ["game.main", "game.main>game.draw", "game.main>game.draw>sound"]
        )

    def test_kickassemblers_source_lines(self):
        draw = function(self.run_with("game.dbg", KICK_DBG), "draw")
        self.assertEqual((draw["file"], draw["line"]), ("game.asm", 12))

    def test_oscar64s_source_lines(self):
        lines = [{"start": 0x81B, "end": 0x81D, "source": "C:/src/draw.c", "line": 7}]
        draw = {"name": "draw", "start": 0x81B, "end": 0x824}
        content = json.dumps({"memory": [draw], "functions": [{**draw, "lines": lines}]})
        draw = function(self.run_with("game.dbj", content), "draw")
        self.assertEqual((draw["file"], draw["line"]), ("draw.c", 7))

    def test_cc65s_source_lines_are_those_of_the_c(self):
        self.write(
            "game.c",
            (
                "char n;\nstatic void draw(void)\n{\n    ++n;\n}\nvoid main(void) { for (;;)"
                " draw(); }\n"
            ),
        )
        self.tool(
            "cl65", "-g", "-t", "c64", "-Wl", "--dbgfile,game.dbg", "-o", "game.prg", "game.c"
        )
        draw = function(self.result(fields=20)["runs"][0], "draw")
        self.assertEqual((draw["file"], draw["line"]), ("game.c", 4))

    def test_another_machines_symbols_are_left_alone(self):
        self.assertEqual(self.run_with("game.sym", "00:081B Draw\n")["symbols"], [])

    def test_a_broken_file_is_refused_with_its_line(self):
        files = {
            "a.lbl": "al 81b .draw\nal draw",
            "b.sym": ".label a=$81b\nwhat",
            "c.dbj": '{\n"memory": }',
            "d.sym": "a = $81b\nb",
        }
        for name, content in files.items():
            with self.subTest(name):
                words = [
                    "game.prg",
                    "--firmware",
                    OPEN_ROMS,
                    "--symbols",
                    self.write(name, content),
                ]
                self.assert_refused(words, f"{name}:2:")
