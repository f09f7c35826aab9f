// Chooses a building's style by weighted chance. What does not suit a building is made unlikely and is not ruled out,
// so every form finds a style at any size, in any material and climate.
#include "scene/towns/styles.h"

#include "core/random.h"

// Factors of a style's weight.
static const double WRONG_MATERIAL = 1e-9, WRONG_HEIGHT = 1e-6, WRONG_SETTING = 1e-4, WRONG_CLIMATE = 1e-3;
// Colours that are this far apart, in codes, count as about alike.
static const double COLOUR_TOLERANCE = 24;

uint32_t trn_pick_colour(const uint32_t *colours, int most, uint64_t key) {
    int count = 1;
    while (count < most && colours[count])
        count++;
    return colours[key % (uint64_t)count];
}

static double suitability(const trn_style *style, const trn_instance *building, int climate) {
    if (!(style->forms >> building->form & 1))
        return 0;
    double weight = style->commonness;
    if (building->material && building->material != style->material)
        weight *= WRONG_MATERIAL;
    if (building->height < style->lowest || building->height > style->highest)
        weight *= WRONG_HEIGHT;
    if (!(style->climates >> (climate == TRN_NO_CLIMATE ? TRN_TEMPERATE : climate) & 1))
        weight *= WRONG_CLIMATE;
    return weight;
}

int trn_colour_gap(uint32_t a, uint32_t b) {
    int squared = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        int gap = (int)(a >> shift & 255) - (int)(b >> shift & 255);
        squared += gap * gap;
    }
    return squared;
}

// The square of the distance to the nearest of a style's colours.
static int colour_gap(const trn_style *style, uint32_t colour) {
    int least = INT32_MAX;
    for (int i = 0; i < TRN_WALL_COLOURS && style->walls[i]; i++) {
        int squared = trn_colour_gap(colour, style->walls[i]);
        least = squared < least ? squared : least;
    }
    return least;
}

static int draw_by_weight(const double weights[TRN_FACADE_STYLES], uint64_t key) {
    double total = 0;
    int last = 0;
    for (int i = 0; i < TRN_FACADE_STYLES; i++) {
        total += weights[i];
        last = weights[i] > 0 ? i : last;
    }
    double left = total * trn_uniform(key);
    for (int i = 0; i < last; i++) {
        left -= weights[i];
        if (left < 0)
            return i;
    }
    return last;
}

// Returns -1 for a building that has a facade.
static int vessel_style(const trn_instance *building) {
    int material = building->material;
    bool is_round = building->form == TRN_CYLINDER || building->form == TRN_SILO;
    if (material == TRN_CLOTH)
        return TRN_TENT_STYLE;
    if (material == TRN_PLASTIC)
        return is_round ? TRN_TANK_STYLE : TRN_BIN_STYLE;
    if (building->form == TRN_CYLINDER)
        return material == TRN_METAL || material == TRN_EXPLOSIVE ? TRN_TANK_STYLE : -1;
    bool is_dwelling = material == TRN_WOOD || material == TRN_BRICK || material == TRN_STONE ||
                       building->species == trn_pack_name("round_house");
    return building->form == TRN_SILO && !is_dwelling ? TRN_SILO_STYLE : -1;
}

int trn_style_of(const trn_instance *building, int climate) {
    double weights[TRN_FACADE_STYLES];
    int vessel = vessel_style(building);
    if (vessel >= 0)
        return vessel;
    for (int i = 0; i < TRN_FACADE_STYLES; i++) {
        weights[i] = suitability(&trn_styles[i], building, climate);
        if (weights[i] == 0)
            continue;
        int gap = colour_gap(&trn_styles[i], building->colour);
        if (gap == 0)
            return i;
        double likeness = 1 / (1 + gap / (COLOUR_TOLERANCE * COLOUR_TOLERANCE));
        weights[i] *= likeness * likeness * likeness;
    }
    return draw_by_weight(weights, trn_key(building->id, "style"));
}

void trn_choose_style(trn_instance *building, int climate, unsigned setting, uint64_t fashion, uint64_t key) {
    double weights[TRN_FACADE_STYLES];
    for (int i = 0; i < TRN_FACADE_STYLES; i++) {
        double favour = 0.3 + trn_uniform(trn_hash(fashion, (uint64_t)i));
        weights[i] = suitability(&trn_styles[i], building, climate) * favour * favour * favour;
        weights[i] *= trn_styles[i].settings & setting ? 1 : WRONG_SETTING;
    }
    const trn_style *style = &trn_styles[draw_by_weight(weights, trn_key(key, "style"))];
    building->colour = trn_pick_colour(style->walls, TRN_WALL_COLOURS, trn_key(key, "colour"));
    building->material = (uint8_t)style->material;
}
