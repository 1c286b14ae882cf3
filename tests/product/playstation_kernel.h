/* The kernel's calls, for the programs of test_playstation_programs.py. */
#define CALL(table, number, name)                                                                  \
    int name();                                                                                    \
    __asm__(".text; .set push; .set noreorder; .type " #name ", @function; " #name                 \
            ": li $10, " #table "; jr $10; li $9, " #number "; .set pop");

CALL(0xA0, 0x0B, to_fraction)
CALL(0xA0, 0x0D, to_long)
CALL(0xA0, 0x10, to_int)
CALL(0xA0, 0x13, set_jump)
CALL(0xA0, 0x14, long_jump)
CALL(0xA0, 0x15, append)
CALL(0xA0, 0x17, compare)
CALL(0xA0, 0x19, copy_text)
CALL(0xA0, 0x1B, length)
CALL(0xA0, 0x23, token)
CALL(0xA0, 0x24, find_text)
CALL(0xA0, 0x2B, fill)
CALL(0xA0, 0x2C, move)
CALL(0xA0, 0x2F, random_number)
CALL(0xA0, 0x30, seed)
CALL(0xA0, 0x31, sort)
CALL(0xA0, 0x33, allocate)
CALL(0xA0, 0x34, release)
CALL(0xA0, 0x36, search)
CALL(0xA0, 0x39, InitHeap)
CALL(0xA0, 0x3F, print)
CALL(0xA0, 0x42, Load)
CALL(0xA0, 0x43, Exec)
CALL(0xA0, 0x46, GPU_dw)
CALL(0xA0, 0x49, GPU_cw)
CALL(0xA0, 0x4B, send_list)
CALL(0xA0, 0x51, LoadExec)
CALL(0xA0, 0x57, nothing_at_all)
CALL(0xA0, 0x71, start_drive)
CALL(0xA0, 0x78, CdAsyncSeekL)
CALL(0xA0, 0x7E, CdAsyncReadSector)
CALL(0xA0, 0x9C, SetConf)
CALL(0xA0, 0xAB, card_info)
CALL(0xB0, 0x04, enable_timer)
CALL(0xB0, 0x08, OpenEvent)
CALL(0xB0, 0x0A, WaitEvent)
CALL(0xB0, 0x0B, TestEvent)
CALL(0xB0, 0x0C, EnableEvent)
CALL(0xB0, 0x0E, OpenTh)
CALL(0xB0, 0x10, ChangeTh)
CALL(0xB0, 0x11, no_function)
CALL(0xB0, 0x12, InitPAD)
CALL(0xB0, 0x13, StartPAD)
CALL(0xB0, 0x16, PAD_dr)
CALL(0xB0, 0x17, ReturnFromException)
CALL(0xB0, 0x19, HookEntryInt)
CALL(0xB0, 0x32, open)
CALL(0xB0, 0x34, read)
CALL(0xB0, 0x36, close)
CALL(0xB0, 0x3D, put_letter)
CALL(0xB0, 0x40, change_folder)
CALL(0xB0, 0x42, firstfile)
CALL(0xB0, 0x43, nextfile)
CALL(0xB0, 0x47, AddDrv)
CALL(0xB0, 0x48, DelDrv)
CALL(0xB0, 0x4A, InitCARD)
CALL(0xB0, 0x4B, StartCARD)
CALL(0xB0, 0x51, Krom2RawAdd)
CALL(0xB0, 0x54, last_error)
CALL(0xB0, 0x56, GetC0Table)
CALL(0xB0, 0x59, testdevice)
CALL(0xC0, 0x02, SysEnqIntRP)
CALL(0xC0, 0x0A, ChangeClearRCnt)
CALL(0xC0, 0x1B, KernelRedirect)

int system_call(int number);
__asm__(".text; .type system_call, @function; system_call: syscall; jr $31");

/* Opens and enables an event, which calls `function` or else is marked. */
static inline int event(unsigned kind, int spec, void *function)
{
    int handle = OpenEvent(kind, spec, function ? 0x1000 : 0x2000, function);
    EnableEvent(handle);
    return handle;
}

static inline void start_blanks(void)
{
    *(volatile unsigned *)0x1F801814 = 0x03000000;
    enable_timer(3);
    system_call(2);
}
