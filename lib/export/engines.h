// The sizes that game engines accept.
#ifndef TRN_EXPORT_ENGINES_H
#define TRN_EXPORT_ENGINES_H

#include "grid/fit.h"

#define TRN_ENGINE_NAMES "unreal|unity|terrain3d|hterrain|blender"
typedef enum { TRN_UNREAL, TRN_UNITY, TRN_TERRAIN3D, TRN_HTERRAIN, TRN_BLENDER } trn_engine;

// A map that is too large for an engine goes in square tiles. TRN_AUTO leaves a field to the engine.
typedef struct {
    int64_t tile, overlap;
} trn_tiling;

// Gives the terrain a size that the engine takes. Padding and cropping change no cell; otherwise it is resampled to
// the nearest size. Settles `tiling`, whose tile is 0 if the map is in one piece.
trn_status trn_fit_engine(trn_job *job, trn_source **source, trn_engine engine, trn_fit fit, trn_tiling *tiling);
// Unreal's quads to a section and sections to a component for a size, or false if it is not legal.
bool trn_unreal_components(int64_t width, int64_t height, int *quads, int *sections);

#endif
