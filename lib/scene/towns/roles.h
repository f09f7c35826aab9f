// How a face of a building is to be drawn.
#ifndef TRN_SCENE_TOWNS_ROLES_H
#define TRN_SCENE_TOWNS_ROLES_H

// A wall's faces lie between its openings, and a flat wall has none cut, so whoever draws it paints them.
typedef enum {
    TRN_PLAIN_FACE,
    TRN_ROUND_FACE, // whose finish wraps around the model's axis
    TRN_LAMP_FACE,
    TRN_DECK_FACE, // of a bridge
    TRN_WALL_FACE,
    TRN_FLAT_WALL_FACE,
    TRN_PANE_FACE
} trn_face_role;

#endif
