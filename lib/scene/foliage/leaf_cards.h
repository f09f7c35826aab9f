// The pictures on the cards that stand for a plant's leaves.
#ifndef TRN_SCENE_FOLIAGE_LEAF_CARDS_H
#define TRN_SCENE_FOLIAGE_LEAF_CARDS_H

#include "scene/models/plants.h"

// Each level has half the side of the one before.
enum { TRN_CARD_SHIFT = 8, TRN_CARD_SIDE = 1 << TRN_CARD_SHIFT, TRN_CARD_LEVELS = 6 };

// The bytes of a texel, from the lowest. The tilts are those of the leaf there, along the card and across it, from 0 to
// twice TRN_LEVEL_TILT. The tone is a factor of the square root of the colour, in 256ths; a twig has one below
// TRN_TWIG_TONE. The card is there where the opacity is 128 or more, which holds for the same share of every level.
enum { TRN_CARD_TILT_ALONG, TRN_CARD_TILT_ACROSS, TRN_CARD_TONE, TRN_CARD_OPACITY };
enum { TRN_LEVEL_TILT = 44, TRN_TWIG_TONE = 64 };

// Rows run from the stalk to the tip. The levels follow each other.
typedef struct {
    float cover;     // the share of the card that is there
    float mean_tone; // as a factor
    uint32_t texels[TRN_CARD_SIDE * TRN_CARD_SIDE * 4 / 3];
} trn_leaf_card;

void trn_draw_leaf_card(trn_leaf_shape shape, trn_leaf_card *card);
// A shoot in winter. Its tones are factors of the bark's colour.
void trn_draw_bare_card(trn_leaf_card *card);

static inline int trn_card_level_start(int level) {
    return 4 * (TRN_CARD_SIDE * TRN_CARD_SIDE - (TRN_CARD_SIDE * TRN_CARD_SIDE >> 2 * level)) / 3;
}

static inline uint32_t trn_card_byte(uint32_t texel, int which) {
    return texel >> 8 * which & 255;
}

// For leaf_cards.c: works out all else from the first level.
void trn_finish_leaf_card(trn_leaf_card *card);

#endif
