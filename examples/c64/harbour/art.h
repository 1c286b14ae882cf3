/* The pictures, which art.c keeps as text. */
#ifndef ART_H
#define ART_H

enum { BLACK, WHITE, RED, CYAN, PURPLE, GREEN, BLUE, YELLOW };
enum { ORANGE = 8, BROWN, PINK, DARK_GREY, GREY, LIGHT_GREEN, LIGHT_BLUE, LIGHT_GREY };
enum { COLUMNS = 40, ROWS = 25, SPRITE_ROWS = 21, STRIP_COUNT = 8 };

/* Characters of one colour, side by side. Each has a letter in `names`. */
typedef struct strip {
    const char *names;
    unsigned char colour;
    const char *rows[8];
} strip;

extern const strip strips[STRIP_COUNT];
extern const char *const scene[ROWS];
extern const char *const boat[SPRITE_ROWS];

#endif
