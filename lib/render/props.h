// Instances, drawn as their simple forms into a tile of samples.
#ifndef TRN_RENDER_PROPS_H
#define TRN_RENDER_PROPS_H

#include "render/raster.h"
#include "render/shading.h"
#include "things/forms.h"

typedef struct {
    trn_things list; // with x, y and z as positions in the scene, and the sun's share in place of the lift
    trn_form *forms;
    float linear[256]; // of each sRGB code
    float exaggeration;
    int64_t *starts; // of each bin's list, and one more for the end
    int32_t *lists;
} trn_props;

// Takes the instances into the scene, whose ground gets their shadows. Call it before the mips are built.
trn_status trn_place_props(trn_job *job, const trn_header *header, const trn_scene *scene,
                           const trn_render_params *params, trn_props *props);
trn_status trn_bin_props(trn_job *job, const trn_shading *shading, trn_rect samples, trn_props *props);
// Where a prop is nearer than `nearness`, sets that and the light in `colours`: a row each of red, green and blue for
// each row of samples.
void trn_draw_props(const trn_props *props, const trn_shading *shading, int64_t bin, trn_rect tile, float *nearness,
                    float *colours);

#endif
