// The schedule of valleys. What happens at a level depends on how far it lies below the coarsest, whose cells are set
// in metres, so a small preview and a large bake share their large valleys.
#include <stddef.h>

#include "core/random.h"
#include "erode/drain.h"
#include "erode/valley_kernels.h"
#include "erode/valleys.h"

#define AT(field) offsetof(trn_valley_params, field)

const trn_param trn_valley_param_table[] = {
    {"strength", TRN_REAL, AT(strength), "1", NULL, "how deep the valleys are cut", 0, 4},
    {"scale", TRN_REAL, AT(scale), "auto", "m",
     "the distance between the largest valleys; auto is 2000, or a quarter of a smaller map", 1, 100000,
     .flags = TRN_MAY_BE_AUTO},
    {"width", TRN_REAL, AT(width), "1", NULL, "how wide the valley floors are", 0, 4},
    {"detail", TRN_REAL, AT(detail), "1", NULL, "how deep the small gullies are", 0, 4},
    {"sediment", TRN_REAL, AT(sediment), "1", NULL, "how much settles in fans and valley floors", 0, 2},
    {"repose", TRN_REAL, AT(repose), "36", "degrees", "the slope of a valley's side, above which it collapses", 10, 80},
    {0},
};

enum { BLOCK = 256, CELLS_PER_VALLEY = 8 };

typedef struct {
    trn_cascade_model base;
    trn_drain_params drain;
    trn_valley_level levels[TRN_MAX_LEVELS];
} valley_model;

static void add_detail(const trn_job *job, const trn_cascade_model *model, const trn_tile *tile, const float *input,
                       const float *detail, float *soil) {
    TRN_PICK(job, trn_valley_kernels)
        ->add_detail(&((const valley_model *)model)->levels[tile->level], tile, input, detail, soil);
}

static void step(const trn_job *job, const trn_cascade_model *model, const trn_tile *tile, int steps) {
    TRN_PICK(job, trn_valley_kernels)->step(&((const valley_model *)model)->levels[tile->level], tile, steps);
}

static void drain(const trn_cascade_model *model, const trn_tile *block) {
    trn_drain_block(&((const valley_model *)model)->drain, block);
}

// Each pass shifts the blocks, to catch the hollows that lay across their borders.
static void add_draining(trn_cascade_model *model, int level, int passes) {
    for (int pass = 0; pass < passes; pass++)
        model->stages[model->stage_count++] =
            (trn_cascade_stage){level, 0, BLOCK, pass == 1 || pass == 2, pass % 2 == 1};
}

static void schedule_level(trn_cascade_model *model, int level, int depth) {
    // Fine levels only inherit hollows that a few steps fill, and the finest is too large to be held between stages.
    add_draining(model, level, depth <= 3 ? 4 : depth <= 5 && level > 0 ? 2 : 0);
    trn_add_steps(model, level, depth == 0 ? 32 : depth <= 2 ? 48 : 24);
    if (depth == 0) {
        add_draining(model, level, 2);
        trn_add_steps(model, level, 32);
    }
}

static trn_valley_level set_up_level(const valley_model *model, const trn_valley_params *params, int level, int depth) {
    double vigour = fmax(params->strength, 1) * (depth < 2 ? 0.3 + 0.2 * depth : 0.72 * trn_pow(0.8, depth - 2));
    vigour *= 1 + (params->detail - 1) * trn_smoothstep(1, 4, depth);
    return (trn_valley_level){.sea = model->base.sea,
                              .edge_slope = model->base.edge == TRN_EDGE_MIRROR ? 0 : 0.02f,
                              .floor = fmaxf(model->drain.floor, model->base.sea),
                              .cut = (float)(0.04 * vigour),
                              .most_cut = (float)fmin(0.4 * vigour, 0.6),
                              .least_width = 1,
                              .settle = (float)params->sediment,
                              .full_width = 80,
                              // Coarse cells average crags and gullies into a gentler slope than fine ones see.
                              .repose = (float)(trn_tan(params->repose) * (0.9 + 0.11 * fmin(depth, 7))),
                              .crest = depth <= 4 ? 1.5f : 0.45f,
                              .creep = depth < 2 ? 0.001f : 0.004f,
                              .floor_width = depth <= 4 ? (float)(0.11 * params->width) : 0,
                              .floor_slope = 0.04f,
                              .roughness = 0.25f,
                              .detail = 1,
                              // Uneven ground makes streams wander, but in the last levels it would be left as grain.
                              .variation = level == 0   ? 0.2f
                                           : level == 1 ? 0.4f
                                                        : 0.5f};
}

trn_status trn_valley_model(trn_job *job, const trn_valley_params *params, const trn_header *header, uint64_t seed,
                            trn_edge edge, const trn_cascade_model **made) {
    valley_model *model;
    TRN_NEW(job, model, 1);
    model->base = (trn_cascade_model){.name = "valleys",
                                      .has_water = true,
                                      .share = (float)fmin(params->strength, 1),
                                      .sea = trn_sea_level(header),
                                      .edge = edge,
                                      .detail_reach = 1,
                                      .add_detail = add_detail,
                                      .step = step,
                                      .treat_block = drain};
    double bottom = header->layers[0].offset,
           extent = fmax((double)header->width * header->place.cell_x, (double)header->height * header->place.cell_y);
    model->drain = (trn_drain_params){.sea = model->base.sea,
                                      .floor = (float)(bottom + 0.04 * (trn_layer_top(header, 0) - bottom)),
                                      .voids_drain = edge != TRN_EDGE_MIRROR,
                                      .fill = 0.35f,
                                      .grade = 0.025f};
    int top = trn_level_for(header, trn_or(params->scale, edge == TRN_EDGE_WORLD ? 2000 : fmin(2000, extent / 4)) /
                                        CELLS_PER_VALLEY);
    for (int level = top; level >= 0; level--) {
        model->levels[level] = set_up_level(model, params, level, top - level);
        model->levels[level].key = (uint32_t)trn_hash(trn_key(seed, "valleys"), (uint64_t)(top - level));
        schedule_level(&model->base, level, top - level);
    }
    *made = &model->base;
    return TRN_OK;
}
