/* The C64's registers and vectors, as far as the kit uses them. */
#ifndef KIT_HARDWARE_H
#define KIT_HARDWARE_H

#include "port.h"

#define VIC_CONTROL KIT_REGISTER(0xD011)
#define VIC_RASTER KIT_REGISTER(0xD012)
#define VIC_REQUESTS KIT_REGISTER(0xD019)
#define VIC_ENABLED KIT_REGISTER(0xD01A)
#define VIC_BORDER KIT_REGISTER(0xD020)
#define VIC_BACKGROUND KIT_REGISTER(0xD021)
#define CIA1_INTERRUPTS KIT_REGISTER(0xDC0D)
#define COLOUR_RAM ((volatile unsigned char *)0xD800)
#define KERNAL_IRQ_VECTOR (*(volatile unsigned *)0x0314)
#define IRQ_VECTOR (*(volatile unsigned *)0xFFFE)

enum { RASTER_BIT_8 = 0x80, RASTER_INTERRUPT = 1, ALL_CIA_SOURCES = 0x7F };

/* The low byte of the model's last line. */
extern unsigned char kit_last_line;

#endif
