#ifndef TRN_RENDER_MAPS_OVERLAY_H
#define TRN_RENDER_MAPS_OVERLAY_H

#include "render/render.h"

// The false colour for a share from 0 to 1, in sRGB from 0 to 1.
void trn_false_colour(float share, float colour[3]);

void trn_draw_legend(const trn_raster *picture, const trn_layer *layer, const trn_colouring *colouring);
// The same at the top left of a frame, in dots of `zoom` pixels.
enum { TRN_LEGEND_HEIGHT = 41 };
void trn_draw_legend_in(const trn_raster *frame, const trn_layer *layer, const trn_colouring *colouring, int64_t zoom);
void trn_draw_scale_bar(const trn_raster *picture, double metres_a_pixel);

// A name on one line, with a few lines of keys under it. What does not fit is left out, and dots say so.
typedef struct {
    const char *name, *keys;
} trn_label;

// Widths and heights are in pixels, of which `zoom` make a dot of a letter.
int64_t trn_label_lines(const trn_label *label, int64_t width, int64_t zoom);
int64_t trn_label_height(int64_t lines, int64_t zoom);
void trn_draw_label(const trn_raster *frame, const trn_label *label, int64_t zoom);

// A name on a map, in a colour 0xRRGGBB with a dark rim. The box gives its size, and is then moved to its place.
trn_rect trn_name_box(const char *name, int64_t zoom);
void trn_draw_name(const trn_raster *picture, trn_rect box, const char *name, int64_t zoom, uint32_t colour);

// The greatest of 1, 2, 5, 10, 20 and so on that is not above `most`.
double trn_round_number(double most);

// The bitmap of a character in the font of labels.
const uint8_t *trn_glyph_of(char c);

#endif
