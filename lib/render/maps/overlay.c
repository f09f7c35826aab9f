// The false-colour ramp, and the legend, scale bar and labels, which are lettered in a 5 by 7 bitmap font.
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "render/maps/accents.h"
#include "render/maps/overlay.h"

// Five columns of seven rows for each of these, with the top row in the lowest bit.
static const char LETTERS[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ.-+()/_";
static const uint8_t GLYPHS[][5] = {
    {62, 65, 65, 65, 62}, {0, 66, 127, 64, 0},   {98, 81, 73, 73, 70},   {34, 65, 73, 73, 54},  {24, 20, 18, 127, 16},
    {39, 69, 69, 69, 57}, {62, 73, 73, 73, 48},  {1, 1, 121, 5, 3},      {54, 73, 73, 73, 54},  {6, 73, 73, 73, 62},
    {126, 9, 9, 9, 126},  {127, 73, 73, 73, 54}, {62, 65, 65, 65, 34},   {127, 65, 65, 65, 62}, {127, 73, 73, 73, 65},
    {127, 9, 9, 9, 1},    {62, 65, 65, 73, 58},  {127, 8, 8, 8, 127},    {0, 65, 127, 65, 0},   {48, 64, 64, 64, 63},
    {127, 8, 20, 34, 65}, {127, 64, 64, 64, 64}, {127, 2, 12, 2, 127},   {127, 4, 8, 16, 127},  {62, 65, 65, 65, 62},
    {127, 9, 9, 9, 6},    {62, 65, 81, 33, 94},  {127, 9, 25, 41, 70},   {38, 73, 73, 73, 50},  {1, 1, 127, 1, 1},
    {63, 64, 64, 64, 63}, {15, 48, 64, 48, 15},  {127, 32, 24, 32, 127}, {99, 20, 8, 20, 99},   {3, 4, 120, 4, 3},
    {97, 81, 73, 69, 67}, {0, 0, 64, 0, 0},      {0, 8, 8, 8, 0},        {8, 8, 62, 8, 8},      {0, 0, 62, 65, 0},
    {0, 65, 62, 0, 0},    {32, 16, 8, 4, 2},     {64, 64, 64, 64, 64},
};

// Legends are in capitals. Labels have these too, with an eighth row for descenders. The last stands for any other.
static const char LABEL_LETTERS[] = "abcdefghijklmnopqrstuvwxyz =,:;%*<>^[]#'!|&?";
static const uint8_t LABEL_GLYPHS[][5] = {
    {32, 84, 84, 84, 120},    {127, 68, 68, 68, 56}, {56, 68, 68, 68, 68},     {56, 68, 68, 68, 127},
    {56, 84, 84, 84, 88},     {4, 126, 5, 5, 0},     {24, 164, 164, 164, 124}, {127, 4, 4, 4, 120},
    {0, 68, 125, 64, 0},      {0, 128, 132, 125, 0}, {127, 16, 24, 36, 64},    {0, 1, 63, 64, 64},
    {124, 4, 124, 4, 120},    {124, 4, 4, 4, 120},   {56, 68, 68, 68, 56},     {252, 36, 36, 36, 24},
    {24, 36, 36, 36, 252},    {124, 8, 4, 4, 4},     {72, 84, 84, 84, 36},     {4, 63, 68, 68, 64},
    {60, 64, 64, 64, 124},    {28, 32, 64, 32, 28},  {60, 64, 48, 64, 60},     {68, 40, 16, 40, 68},
    {28, 160, 160, 160, 124}, {68, 100, 84, 76, 68}, {0, 0, 0, 0, 0},          {20, 20, 20, 20, 20},
    {0, 128, 64, 0, 0},       {0, 0, 68, 0, 0},      {0, 128, 68, 0, 0},       {35, 19, 8, 100, 98},
    {10, 4, 14, 4, 10},       {0, 8, 20, 34, 0},     {0, 34, 20, 8, 0},        {4, 2, 1, 2, 4},
    {0, 0, 127, 65, 0},       {0, 65, 127, 0, 0},    {20, 62, 20, 62, 20},     {0, 0, 3, 0, 0},
    {0, 0, 95, 0, 0},         {0, 0, 255, 0, 0},     {50, 77, 85, 34, 80},     {2, 1, 89, 9, 6},
};

enum { ADVANCE = 6, BAR = 150, PAD = 5, PANEL_H = TRN_LEGEND_HEIGHT };
enum { LINE_H = 10, LABEL_PAD = 3, MOST_KEY_LINES = 3, LONGEST_NAME = 32 };

typedef struct {
    const trn_raster *picture;
    int64_t x, y, zoom;
} pen;

// Dark blue to yellow, always growing lighter, so that it reads in gray and to colour-blind eyes.
void trn_false_colour(float share, float colour[3]) {
    static const float stops[][3] = {{0.16f, 0.08f, 0.34f},
                                     {0.20f, 0.33f, 0.60f},
                                     {0.13f, 0.58f, 0.58f},
                                     {0.44f, 0.79f, 0.37f},
                                     {0.99f, 0.91f, 0.24f}};
    float place = trn_minf(trn_maxf(share, 0), 1) * (TRN_COUNT(stops) - 1);
    int stop = (int)trn_min((int)place, TRN_COUNT(stops) - 2);
    for (int k = 0; k < 3; k++)
        colour[k] = stops[stop][k] + (stops[stop + 1][k] - stops[stop][k]) * (place - (float)stop);
}

static void fill(const pen *at, trn_rect dots, const float colour[3]) {
    trn_rect pixels = trn_rect_overlap(
        (trn_rect){at->x + dots.x * at->zoom, at->y + dots.y * at->zoom, dots.w * at->zoom, dots.h * at->zoom},
        at->picture->rect);
    for (int k = 0; k < 3; k++)
        for (int64_t y = pixels.y; pixels.w > 0 && y < pixels.y + pixels.h; y++)
            memset(trn_raster_at(at->picture, k, pixels.x, y), (int)(255 * colour[k] + 0.5f), (size_t)pixels.w);
}

// Each dot is `grown` by that many on all sides.
static void draw_glyph(const pen *at, int64_t x, int64_t y, const uint8_t glyph[5], int64_t grown,
                       const float colour[3]) {
    for (int dot = 0; dot < 40; dot++)
        if (glyph[dot / 8] >> dot % 8 & 1)
            fill(at, trn_rect_grow((trn_rect){x + dot / 8, y + dot % 8, 1, 1}, grown), colour);
}

// `align` is 0 for text that starts at x, 1 for text centred on it, and 2 for text that ends there.
static void write_text(const pen *at, int64_t x, int64_t y, int align, const char *text) {
    for (x -= align * ((int64_t)strlen(text) * ADVANCE - 1) / 2; *text; text++, x += ADVANCE) {
        const char *letter = strchr(LETTERS, toupper((unsigned char)*text));
        if (letter)
            draw_glyph(at, x, y, GLYPHS[letter - LETTERS], 0, (float[]){0.95f, 0.95f, 0.95f});
    }
}

static void draw_legend(pen at, const trn_layer *layer, const trn_colouring *colouring) {
    char text[64];
    snprintf(text, sizeof text, layer->unit[0] ? "%s (%s)" : "%s%s", layer->name, layer->unit);
    fill(&at, (trn_rect){0, 0, trn_max(BAR, (int64_t)strlen(text) * ADVANCE) + 2 * (int64_t)PAD, PANEL_H},
         (float[]){0.1f, 0.11f, 0.13f});
    write_text(&at, PAD, PAD, 0, text);
    for (int x = 0; x < BAR; x++) {
        float colour[3];
        trn_false_colour((float)x / (BAR - 1), colour);
        fill(&at, (trn_rect){PAD + x, PAD + 11, 1, 9}, colour);
    }
    for (int tick = 0; tick < 3; tick++) {
        double value = colouring->low + (colouring->high - colouring->low) * 0.5 * tick;
        snprintf(text, sizeof text, fabs(value) >= 1000 && fabs(value) < 1e7 ? "%.0f" : "%.4g", value);
        write_text(&at, PAD + BAR * tick / 2, PAD + 24, tick, text);
    }
}

void trn_draw_legend(const trn_raster *picture, const trn_layer *layer, const trn_colouring *colouring) {
    int64_t zoom = trn_max(trn_min(picture->rect.w, picture->rect.h) / 450, 1);
    pen at = {picture, picture->rect.x + PAD * zoom, picture->rect.y + picture->rect.h - (PANEL_H + PAD) * zoom, zoom};
    draw_legend(at, layer, colouring);
}

void trn_draw_legend_in(const trn_raster *frame, const trn_layer *layer, const trn_colouring *colouring, int64_t zoom) {
    draw_legend((pen){frame, frame->rect.x, frame->rect.y, zoom}, layer, colouring);
}

const uint8_t *trn_glyph_of(char c) {
    const char *letter = strchr(LETTERS, c);
    if (letter)
        return GLYPHS[letter - LETTERS];
    letter = strchr(LABEL_LETTERS, c);
    return LABEL_GLYPHS[letter ? letter - LABEL_LETTERS : TRN_COUNT(LABEL_GLYPHS) - 1];
}

static void draw_letter(const pen *at, int64_t x, int64_t y, trn_letter letter, int64_t grown, const float colour[3]) {
    uint8_t glyph[5];
    memcpy(glyph, trn_glyph_of(letter.plain), sizeof glyph);
    // An accent takes the place of the dot on an i or a j.
    for (int column = 0; column < 5 && letter.mark_row < 0 && strchr("ij", letter.plain); column++)
        glyph[column] &= 0xfe;
    draw_glyph(at, x, y, glyph, grown, colour);
    if (letter.mark)
        draw_glyph(at, x, y + letter.mark_row, letter.mark, grown, colour);
}

// Writes `length` bytes from a column on, with one letter for each character of UTF-8. Returns the next column.
static int64_t write_span(const pen *at, int64_t column, int64_t line, const char *text, int64_t length, float gray) {
    for (const char *end = text + length; text < end;)
        draw_letter(at, column++ * ADVANCE, LABEL_PAD + line * LINE_H, trn_next_letter(&text), 0,
                    (float[]){gray, gray, gray});
    return column;
}

static int64_t letters_across(int64_t width, int64_t zoom) {
    return trn_max(width / zoom / ADVANCE, 2);
}

// How many bytes go on one line, which ends at a blank if it can.
static int64_t line_length(const char *text, int64_t room) {
    int64_t length = (int64_t)strnlen(text, (size_t)room + 1);
    if (length <= room)
        return length;
    for (length = room; length > 0; length--)
        if (text[length] == ' ')
            return length;
    return room;
}

static const char *next_line(const char *text, int64_t room) {
    text += line_length(text, room);
    return text + (*text == ' ');
}

int64_t trn_label_lines(const trn_label *label, int64_t width, int64_t zoom) {
    int64_t lines = 0;
    for (const char *keys = label->keys; *keys && lines < MOST_KEY_LINES; lines++)
        keys = next_line(keys, letters_across(width, zoom));
    return 1 + lines;
}

int64_t trn_label_height(int64_t lines, int64_t zoom) {
    return lines ? (LABEL_PAD + lines * LINE_H) * zoom : 0;
}

void trn_draw_label(const trn_raster *frame, const trn_label *label, int64_t zoom) {
    const float bright = 0.95f, dim = 0.7f;
    pen at = {frame, frame->rect.x, frame->rect.y, zoom};
    int64_t room = letters_across(frame->rect.w, zoom), length = (int64_t)strlen(label->name);
    if (length <= room) {
        write_span(&at, 0, 0, label->name, length, bright);
    } else {
        // Names of a series differ at one end or the other, so the middle goes.
        int64_t head = (room - 2) / 2, tail = room - 2 - head;
        int64_t column = write_span(&at, 0, 0, label->name, head, bright);
        column = write_span(&at, column, 0, "..", 2, dim);
        write_span(&at, column, 0, label->name + length - tail, tail, bright);
    }
    const char *keys = label->keys;
    for (int64_t line = 1; *keys && line <= MOST_KEY_LINES; line++, keys = next_line(keys, room)) {
        bool is_cut = line == MOST_KEY_LINES && *next_line(keys, room);
        int64_t column = write_span(&at, 0, line, keys, line_length(keys, is_cut ? room - 2 : room), dim);
        if (is_cut)
            write_span(&at, column, line, "..", 2, dim);
    }
}

trn_rect trn_name_box(const char *name, int64_t zoom) {
    int64_t letters = 0;
    for (; *name && letters < LONGEST_NAME; letters++)
        trn_next_letter(&name);
    return (trn_rect){0, 0, (letters * ADVANCE + 1) * zoom, LINE_H * zoom};
}

void trn_draw_name(const trn_raster *picture, trn_rect box, const char *name, int64_t zoom, uint32_t colour) {
    const float rim[3] = {0.08f, 0.09f, 0.11f},
                ink[3] = {(float)(colour >> 16) / 255, (float)(colour >> 8 & 255) / 255, (float)(colour & 255) / 255};
    pen at = {picture, box.x + zoom, box.y + zoom, zoom};
    for (int64_t grown = 1; grown >= 0; grown--) {
        const char *rest = name;
        for (int64_t column = 0; *rest && column < LONGEST_NAME; column++)
            draw_letter(&at, column * ADVANCE, 0, trn_next_letter(&rest), grown, grown ? rim : ink);
    }
}

void trn_draw_scale_bar(const trn_raster *picture, double metres_a_pixel) {
    int64_t zoom = trn_max(trn_min(picture->rect.w, picture->rect.h) / 450, 1);
    double most = metres_a_pixel * fmin((double)(BAR * zoom), (double)picture->rect.w / 2),
           metres = trn_round_number(most);
    int64_t dots = llround(metres / metres_a_pixel);
    char text[32];
    snprintf(text, sizeof text, metres >= 1000 ? "%g km" : "%g m", metres >= 1000 ? metres / 1000 : metres);
    pen at = {picture, picture->rect.w - dots - 3 * zoom * PAD, picture->rect.h - 28 * zoom, 1};
    fill(&at, (trn_rect){0, 0, dots + 2 * zoom * PAD, 23 * zoom}, (float[]){0.1f, 0.11f, 0.13f});
    for (int k = 0; k < 4; k++) {
        float gray = k % 2 ? 0.55f : 0.95f;
        fill(&at, trn_rect_between(PAD * zoom + dots * k / 4, 15 * zoom, PAD * zoom + dots * (k + 1) / 4, 19 * zoom),
             (float[]){gray, gray, gray});
    }
    at.zoom = zoom;
    write_text(&at, PAD + dots / zoom / 2, PAD - 1, 1, text);
}

double trn_round_number(double most) {
    double step = 1;
    while (step > most && step > 1e-6)
        step /= 10;
    while (step * 10 <= most && step < 1e12)
        step *= 10;
    if (most >= 5 * step)
        return 5 * step;
    return most >= 2 * step ? 2 * step : step;
}
