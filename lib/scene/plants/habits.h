// A habit is the way in which a species grows: the numbers from which its models are made.
#ifndef TRN_SCENE_PLANTS_HABITS_H
#define TRN_SCENE_PLANTS_HABITS_H

#include "scene/models/plants.h"

// Which rules grow it: those of crowns.c, whorls.c, palms.c, cacti.c or herbs.c.
typedef enum { TRN_CROWNED, TRN_WHORLED, TRN_FRONDED, TRN_SUCCULENT, TRN_HERB } trn_growth_form;

typedef enum { TRN_NO_ROOTS, TRN_SPUR_ROOTS, TRN_BUTTRESS_ROOTS, TRN_STILT_ROOTS } trn_root_form;

typedef struct {
    trn_bark kind;
    uint32_t colour, twig_colour;
    uint32_t upper_colour; // of the trunk's upper half and of the boughs; or 0 for the same
} trn_bark_habit;

typedef struct {
    float girth;       // its radius as a share of the plant's height; with several stems, of all together
    float top;         // the share of the height at which it ends or dissolves into boughs
    float crookedness; // how far it strays for each metre that it rises
    float flexibility;
    int stems;
    trn_root_form roots;
    int stubs; // dead branches under the crown
} trn_trunk_habit;

typedef struct {
    float base;      // as a share of the height
    float widest;    // where it is so, as a share of the crown's height
    float roundness; // of its top: 1 is a cone, 2 a dome, and more is flatter
    float gaps;      // the share of boughs that are missing
} trn_crown_habit;

typedef struct {
    int count;
    float angle;       // degrees from the limb that it grows from
    float arch;        // how much more steeply it sets out than it goes on the whole
    float tropism;     // how much its end turns up; negative is down
    float gnarl;       // how far its joints stray, for each metre between them
    float lobe_radius; // of the mass of twigs at its end, as a share of the crown's radius
    float lobe_height; // as a share of that mass's width
} trn_bough_habit;

typedef struct {
    trn_leaf_shape shape;
    int count;
    float length; // half of it, in metres
    float width;  // as a share of the length
    float chain;  // how many follow one another in a long shoot
    float droop;  // how much each of those turns down
    float flutter;
} trn_leaf_habit;

typedef struct {
    int stems;
    int leaves;            // on each stem
    int petals;            // likewise
    float length, width;   // of a petal, as of a leaf
    float rise;            // of a petal, for each metre outward
    float spike;           // the share of the stem that bears petals; 0 for one blossom at its tip
    uint32_t colour;       // of the petals, or 0 for the instance's
    uint32_t heart_colour; // or 0 for no heart
} trn_flower_habit;

typedef struct {
    const char *species;
    trn_growth_form form;
    bool is_evergreen;
    trn_bark_habit bark;
    trn_trunk_habit trunk;
    trn_crown_habit crown;
    trn_bough_habit boughs;
    trn_leaf_habit leaves;
    trn_flower_habit flowers;
} trn_habit;

// One for each built-in plant, in the order of the table of species.
enum { TRN_HABITS = 45 };
extern const trn_habit trn_habits[TRN_HABITS];

// The habit that stands for a form, for a species that has none of its own.
int trn_usual_habit(int form);

#endif
