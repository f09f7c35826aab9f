// The places that flame or smoke at a moment.
#ifndef TRN_RENDER_FLAMES_SOURCES_H
#define TRN_RENDER_FLAMES_SOURCES_H

#include "core/job.h"

// Flames rise from anywhere within `radius` of a place in the scene. Lengths are metres. Sources that overlap merge.
typedef struct {
    float at[3], radius;
    float height;  // the flame length, or 0 where it only smoulders
    float power;   // the square metres of burning ground that give as much heat
    float soot;    // from 0 for pale smoke to 1 for black
    uint64_t key;  // the same in every frame
    float seconds; // for which it has burnt
    float blast;   // the seconds since it exploded into a fireball of its radius, or 0 for steady flames
    float dust;    // the seconds since something landed here and raised dust over its radius, or 0 for fire
} trn_flame_source;

// For how long a fireball's smoke and a cloud of dust are drawn.
enum { TRN_BLAST_SECONDS = 60, TRN_DUST_SECONDS = 12 };

// A burnt leaf in the air.
typedef struct {
    float at[3], radius;
    float turns; // that it has tumbled
    float heat;  // of its rim, from 0 to 1
} trn_flake;

typedef struct {
    trn_flame_source *items;
    int64_t count, capacity;
    trn_flake *flakes;
    int64_t flake_count, flake_capacity;
} trn_flame_sources;

trn_status trn_add_flame_source(trn_job *job, trn_flame_sources *list, trn_flame_source source);
trn_status trn_add_flake(trn_job *job, trn_flame_sources *list, trn_flake flake);

#endif
