#include "erode/valleys.h"

#include <stddef.h>

#define AT(field) offsetof(trn_valley_params, field)
#define BY_STYLE .flags = TRN_MAY_BE_AUTO

const trn_param trn_valley_param_table[] = {
    {"strength", TRN_REAL, AT(strength), "1", NULL, "how deep the valleys are cut", 0, 4},
    {"scale", TRN_REAL, AT(scale), "auto", "m",
     "the distance between the largest valleys; auto is 2000, or a quarter of a smaller map", 1, 100000,
     .flags = TRN_MAY_BE_AUTO},
    {"width", TRN_REAL, AT(width), "auto", NULL, "how wide the valley floors are", 0, 4, BY_STYLE},
    {"sediment", TRN_REAL, AT(sediment), "auto", NULL, "how much settles in fans and valley floors", 0, 2, BY_STYLE},
    {"repose", TRN_REAL, AT(repose), "auto", "degrees", "the slope of a valley's side, above which it collapses", 5, 80,
     BY_STYLE},
    {"waves", TRN_REAL, AT(waves), "auto", "m", "how far the sea cuts beaches and cliffs into the land", 0, 2000,
     BY_STYLE},
    {"orographic", TRN_REAL, AT(orographic), "0.5", NULL,
     "how much more it rains high up and on slopes that face the wind", 0, 3},
    {"wind_from", TRN_REAL, AT(wind_from), "270", "degrees", "the side from which the rain comes", 0, 360},
    {0},
};

const trn_param trn_rock_param_table[] = {
    {"style", TRN_CHOICE, AT(style), "alpine", NULL, "the kind of country, which decides the keys that are auto",
     .choices = "alpine|desert|rolling|coastal"},
    {"detail", TRN_REAL, AT(detail), "auto", NULL, "how deep the small gullies are", 0, 4, BY_STYLE},
    {"rock", TRN_REAL, AT(rock), "auto", NULL, "how rough steep, bare ground is", 0, 4, BY_STYLE},
    {"strata", TRN_REAL, AT(strata), "auto", NULL, "how much the beds of rock differ in hardness", 0, 1, BY_STYLE},
    {"strata.thickness", TRN_REAL, AT(thickness), "auto", "m", "the distance from one hard bed to the next", 0.1, 10000,
     BY_STYLE},
    {"strata.dip", TRN_REAL, AT(dip), "auto", "degrees", "how steeply the beds are tilted", 0, 80, BY_STYLE},
    {"strata.dip_toward", TRN_REAL, AT(dip_toward), "120", "degrees", "the direction in which they sink", 0, 360},
    {0},
};

const trn_param trn_detail_param_table[] = {
    {"source_cell", TRN_REAL, AT(source_cell), "auto", "m",
     "the cell of the real data; auto is what it was before tclip enlarged it", 0.001, 1e6, .flags = TRN_MAY_BE_AUTO},
    {0},
};

void trn_resolve_style(trn_valley_params *params) {
    static const struct {
        double width, sediment, repose, waves, detail, rock, strata, thickness, dip;
    } styles[] = {
        {1, 1, 33, 25, 1, 1, 0.14, 170, 18},      // alpine
        {1.2, 1.2, 30, 25, 0.7, 0.7, 1, 110, 1},  // desert
        {0.8, 0.6, 18, 15, 0.45, 0, 0, 100, 0},   // rolling
        {1.2, 1, 26, 170, 0.6, 0.7, 0.15, 60, 6}, // coastal
    };
    params->width = trn_or(params->width, styles[params->style].width);
    params->sediment = trn_or(params->sediment, styles[params->style].sediment);
    params->repose = trn_or(params->repose, styles[params->style].repose);
    params->waves = trn_or(params->waves, styles[params->style].waves);
    params->detail = trn_or(params->detail, styles[params->style].detail);
    params->rock = trn_or(params->rock, styles[params->style].rock);
    params->strata = trn_or(params->strata, styles[params->style].strata);
    params->thickness = trn_or(params->thickness, styles[params->style].thickness);
    params->dip = trn_or(params->dip, styles[params->style].dip);
}
