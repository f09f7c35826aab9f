// Makes the coarser levels of a leaf card. A plain mean would thin fine leaves away, so each level's opacities are
// shifted until it covers as much as the first.
#include "scene/foliage/leaf_cards.h"

#include "core/maths.h"
#include "core/random.h"

// A card with less cover keeps its thickest strokes whole, or it would turn into dots.
static const float SPARSE_COVER = 0.2f;

// The mean opacity, and the other bytes of the most opaque texel. Their mean would make the card a flat plate.
static uint32_t merge_four(const uint32_t *upper, const uint32_t *lower) {
    const uint32_t texels[4] = {upper[0], upper[1], lower[0], lower[1]};
    uint32_t fullest = 0, opacity = 0;
    for (int i = 0; i < 4; i++) {
        opacity += trn_card_byte(texels[i], TRN_CARD_OPACITY);
        if (trn_card_byte(texels[i], TRN_CARD_OPACITY) > trn_card_byte(fullest, TRN_CARD_OPACITY))
            fullest = texels[i];
    }
    return (fullest & 0xffffff) | (opacity + 2) / 4 << 8 * TRN_CARD_OPACITY;
}

// Where a texel is partly covered, chance has a say in whether it is there. That keeps needles from merging.
static void roughen(uint32_t *texels, int count) {
    for (int i = 0; i < count; i++) {
        double opacity = trn_card_byte(texels[i], TRN_CARD_OPACITY);
        opacity += 1.6 * fmin(opacity, 255 - opacity) * (trn_uniform(trn_hash(1, (uint64_t)i)) - 0.5);
        texels[i] = (texels[i] & 0xffffff) | (uint32_t)opacity << 8 * TRN_CARD_OPACITY;
    }
}

static void keep_cover(uint32_t *texels, int count, float cover) {
    int histogram[256] = {0}, threshold = 256;
    for (int i = 0; i < count; i++)
        histogram[trn_card_byte(texels[i], TRN_CARD_OPACITY)]++;
    for (int covered = 0; threshold > 1 && (float)covered + 0.5f < cover * (float)count;)
        covered += histogram[--threshold];
    for (int i = 0; i < count; i++) {
        int64_t opacity = (int)trn_card_byte(texels[i], TRN_CARD_OPACITY) + 128 - threshold;
        texels[i] = (texels[i] & 0xffffff) | (uint32_t)trn_clamp(opacity, 0, 255) << 8 * TRN_CARD_OPACITY;
    }
}

void trn_finish_leaf_card(trn_leaf_card *card) {
    uint32_t covered = 0, tones = 0;
    for (int i = 0; i < TRN_CARD_SIDE * TRN_CARD_SIDE; i++) {
        bool is_there = trn_card_byte(card->texels[i], TRN_CARD_OPACITY) >= 128;
        covered += is_there;
        tones += is_there ? trn_card_byte(card->texels[i], TRN_CARD_TONE) : 0;
    }
    card->cover = (float)covered / (TRN_CARD_SIDE * TRN_CARD_SIDE);
    card->mean_tone = (float)tones / (256 * (float)covered);
    for (int level = 1; level < TRN_CARD_LEVELS; level++) {
        int64_t side = TRN_CARD_SIDE >> level;
        const uint32_t *finer = card->texels + trn_card_level_start(level - 1);
        uint32_t *own = card->texels + trn_card_level_start(level);
        for (int64_t y = 0; y < side; y++)
            for (int64_t x = 0; x < side; x++)
                own[y * side + x] = merge_four(finer + 4 * y * side + 2 * x, finer + (4 * y + 2) * side + 2 * x);
    }
    for (int level = 1; level < TRN_CARD_LEVELS; level++) {
        uint32_t *own = card->texels + trn_card_level_start(level);
        int count = TRN_CARD_SIDE * TRN_CARD_SIDE >> 2 * level;
        if (card->cover > SPARSE_COVER)
            roughen(own, count);
        keep_cover(own, count, card->cover);
    }
}
