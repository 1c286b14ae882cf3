# Makes GAME.cue and GAME.bin, a disc that boots the program. A game's Makefile sets:
#
#   DISC_FILES   the files and folders that go on it; each is at the top, with its name in capitals
#   DISC_NAME    the program's name there. Emulators tell the region by it: SLES_000.00 is Europe's
#   ART          the command `rastertime-art`
ART ?= rastertime-art
DISC_NAME ?= SLUS_000.00

$(OUT)/$(GAME).cue: $(OUT)/$(GAME).exe $(DISC_FILES) $(MAKEFILE_LIST)
	rm -rf $(OUT)/disc && mkdir $(OUT)/disc
	cp -R $(DISC_FILES) $(OUT)/disc
	cp $< $(OUT)/disc/$(DISC_NAME)
	printf 'BOOT = cdrom:\\$(DISC_NAME);1\r\nTCB = 4\r\nEVENT = 10\r\nSTACK = 801FFF00\r\n' \
	    >$(OUT)/disc/system.cnf
	genisoimage -quiet -xa -input-charset utf-8 -sysid PLAYSTATION -appid PLAYSTATION \
	    -o $(OUT)/disc.iso $(OUT)/disc
	$(ART) playstation-disc $(OUT)/disc.iso $@
	@rm -r $(OUT)/disc $(OUT)/disc.iso
