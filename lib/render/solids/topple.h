// A tree as it falls, for props.simd.c.
#ifndef TRN_RENDER_SOLIDS_TOPPLE_H
#define TRN_RENDER_SOLIDS_TOPPLE_H

#include "render/props/pose.h"

// A log stands as its tree until its time has come, and then topples as a rod on a hinge does.
static inline void topple_log(pose *p) {
    trn_prop *log = &p->prop;
    float seconds = INFINITY;
    if (log->state == TRN_FELLED)
        seconds = p->view->clock - p->view->felling;
    else if (log->burned > 0)
        seconds = 60 * (p->view->fire_time - log->caught - log->burned);
    if (seconds > 60)
        return;
    float tilt = seconds <= 0 ? 0 : 2 * (float)(trn_exp2(1.4427 * seconds * sqrt(14.7 / log->height)) - 1);
    if (tilt >= log->tilt)
        return;
    float cut = (float)trn_clampd((log->radius / TRN_SLENDERNESS - log->height) / (1 - TRN_TAPER), 0, log->height),
          thrown = 2 * log->radius + 0.3f * cut, share = tilt / log->tilt;
    log->at[0] -= log->sine * thrown * (1 - share);
    log->at[1] += log->cosine * thrown * (1 - share);
    log->at[2] += cut * (1 - share);
    *log = (trn_prop){{log->at[0], log->at[1], log->at[2]},
                      log->height,
                      log->height * (log->tree_form == TRN_CONIFER ? 0.16f : 0.29f),
                      0,
                      log->sine,
                      log->cosine,
                      tilt,
                      0,
                      log->caught,
                      log->burned,
                      log->colour,
                      TRN_TREE,
                      log->tree_form,
                      log->state,
                      .model = log->model,
                      .seed = log->seed};
}

#endif
