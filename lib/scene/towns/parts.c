// Blocks, sheets, bars, railings and surfaces of revolution, with no more faces than can be seen.
#include "scene/towns/parts.h"

enum { MOST_SIDES = 48 };

static bool wants_between(const trn_polygon_sink *sink, vector a, vector b, float margin) {
    const float low[3] = {trn_minf(a.x, b.x) - margin, trn_minf(a.y, b.y) - margin, trn_minf(a.z, b.z) - margin};
    const float high[3] = {trn_maxf(a.x, b.x) + margin, trn_maxf(a.y, b.y) + margin, trn_maxf(a.z, b.z) + margin};
    return !sink->wants || sink->wants(sink, low, high);
}

bool trn_wants_block(const trn_polygon_sink *sink, const trn_frame *frame, trn_block block) {
    float wide = (block.right - block.left) / 2, deep = (block.front - block.back) / 2;
    vector middle = trn_in_frame(frame, block.left + wide, block.back + deep, (block.bottom + block.top) / 2);
    vector half = {fabsf(frame->right.x) * wide + fabsf(frame->out.x) * deep,
                   fabsf(frame->right.y) * wide + fabsf(frame->out.y) * deep, (block.top - block.bottom) / 2};
    return wants_between(sink, minus(middle, half), along(middle, half, 1), 0);
}

void trn_add_quad(trn_polygon_sink *sink, vector a, vector b, vector c, vector d, const trn_coat *coat) {
    sink->add(sink, &(trn_polygon){{a, b, c, d}}, coat);
}

void trn_add_panel(trn_polygon_sink *sink, const trn_frame *frame, trn_block block, const trn_coat *coat) {
    vector left = trn_in_frame(frame, block.left, block.front, block.bottom);
    vector right = trn_in_frame(frame, block.right, block.front, block.bottom);
    float height = block.top - block.bottom;
    if (block.right > block.left && height > 0)
        trn_add_quad(sink, left, right, along(right, UP, height), along(left, UP, height), coat);
}

void trn_add_block(trn_polygon_sink *sink, const trn_frame *frame, trn_block block, const trn_coat *coat) {
    // The bits of a corner are right, front and top.
    static const int FACES[6][4] = {{2, 3, 7, 6}, {0, 2, 6, 4}, {3, 1, 5, 7}, {6, 7, 5, 4}, {0, 1, 3, 2}, {1, 0, 4, 5}};
    static const float HIDDEN_BY_WALL[6] = {0, 0.22f, 0.22f, 0.1f, 0.4f};
    if (block.right <= block.left || block.top <= block.bottom || !trn_wants_block(sink, frame, block))
        return;
    const vector normals[6] = {frame->out, scaled(frame->right, -1), frame->right,
                               UP,         scaled(UP, -1),           scaled(frame->out, -1)};
    vector corners[8];
    trn_coat own = *coat;
    for (int i = 0; i < 8; i++)
        corners[i] = trn_in_frame(frame, i & 1 ? block.right : block.left, i & 2 ? block.front : block.back,
                                  i & 4 ? block.top : block.bottom);
    for (int i = 0; i < (block.back == 0 ? 5 : 6); i++) {
        const int *face = FACES[i];
        if (!trn_is_seen_from(sink, corners[face[0]], normals[i]))
            continue;
        own.hidden = coat->hidden + (block.back == 0 ? HIDDEN_BY_WALL[i] : 0);
        trn_add_quad(sink, corners[face[0]], corners[face[1]], corners[face[2]], corners[face[3]], &own);
    }
}

void trn_add_sheet(trn_polygon_sink *sink, const vector corners[4], float thickness, const trn_coat *coat,
                   const trn_coat *under) {
    vector lower[4];
    trn_add_quad(sink, corners[0], corners[1], corners[2], corners[3], coat);
    if (!trn_shows(sink, 0.6f))
        return;
    for (int i = 0; i < 4; i++)
        lower[i] = along(corners[i], UP, -thickness);
    trn_add_quad(sink, lower[3], lower[2], lower[1], lower[0], under);
    for (int i = 0; i < 4 && trn_shows(sink, 2 * thickness); i++)
        trn_add_quad(sink, lower[i], lower[(i + 1) % 4], corners[(i + 1) % 4], corners[i], under);
}

void trn_add_bar(trn_polygon_sink *sink, vector from, vector to, float thickness, const trn_coat *coat) {
    if (!wants_between(sink, from, to, thickness))
        return;
    vector heading = unit(minus(to, from));
    vector side = fabsf(heading.z) > 0.999f ? (vector){1, 0, 0} : unit(cross(heading, UP));
    for (int i = 0; i < 4; i++) {
        vector next = cross(heading, side);
        vector first = scaled(minus(side, next), thickness / 2), second = scaled(along(side, next, 1), thickness / 2);
        if (trn_is_seen_from(sink, along(from, first, 1), side))
            trn_add_quad(sink, along(from, first, 1), along(from, second, 1), along(to, second, 1), along(to, first, 1),
                         coat);
        side = next;
    }
}

// Bars that would be thinner than a sample give way to half as many of twice the width, which cover as much.
void trn_add_railing(trn_polygon_sink *sink, vector from, vector to, trn_railing railing, const trn_coat *coat) {
    enum { MOST_BARS = 1000 };
    vector run = minus(to, from), heading = unit(run), out = cross(heading, UP);
    if (!trn_shows(sink, 0.4f) || !wants_between(sink, along(from, UP, railing.height / 2), to, railing.height))
        return;
    trn_add_bar(sink, along(from, UP, railing.height), along(to, UP, railing.height), 0.03f + railing.bar / 2, coat);
    int count = (int)trn_clampd(length_of(run) / railing.spacing, 1, MOST_BARS), skip = 1;
    while (skip <= 2 * count && !trn_shows(sink, 1.5f * railing.bar * (float)skip))
        skip *= 2;
    vector wide = scaled(heading, railing.bar * (float)skip / 2);
    for (int i = skip / 2; i < count; i += skip) {
        vector foot = along(from, run, ((float)i + 0.5f) / (float)count), top = along(foot, UP, railing.height);
        if (!wants_between(sink, foot, top, railing.bar * (float)skip))
            continue;
        if (trn_shows(sink, 0.3f * railing.bar)) {
            trn_add_bar(sink, foot, top, 0.8f * railing.bar, coat);
            continue;
        }
        for (int side = -1; side <= 1; side += 2)
            if (trn_is_seen_from(sink, foot, scaled(out, (float)side)))
                trn_add_quad(sink, along(foot, wide, (float)-side), along(foot, wide, (float)side),
                             along(top, wide, (float)side), along(top, wide, (float)-side), coat);
    }
}

// Enough that no facet lies half a sample from the true surface.
static int sides_for(const trn_polygon_sink *sink, float radius) {
    int sides = 6;
    while (sides < MOST_SIDES && (float)(sides * sides) < 10 * radius * sink->scale)
        sides *= 2;
    return sides;
}

// The normal where the outline runs between two points, in the direction `out` of a circle.
static vector normal_between(trn_lathe lathe, const trn_profile_point *from, const trn_profile_point *to, vector out) {
    float rise = to->height - from->height;
    return unit((vector){out.x * rise / lathe.radii[0], out.y * rise / lathe.radii[1], from->radius - to->radius});
}

void trn_add_revolved(trn_polygon_sink *sink, trn_lathe lathe, const trn_profile_point *points, int count,
                      const trn_coat *coat) {
    float widest = trn_maxf(lathe.radii[0], lathe.radii[1]), reach = 0;
    for (int i = 0; i < count; i++)
        reach = trn_maxf(reach, widest * points[i].radius);
    if (!wants_between(sink, along(lathe.centre, UP, points[0].height),
                       along(lathe.centre, UP, points[count - 1].height), reach))
        return;
    int sides = lathe.sides ? lathe.sides : sides_for(sink, reach);
    vector outs[MOST_SIDES + 1];
    outs[0] = (vector){(float)trn_cos(180.0 / sides), (float)trn_sin(180.0 / sides), 0};
    // Each is the last, turned by twice the angle of the first.
    float cosine = 1 - 2 * outs[0].y * outs[0].y, sine = 2 * outs[0].x * outs[0].y;
    for (int i = 1; i < sides; i++)
        outs[i] = along(scaled(outs[i - 1], cosine), cross(UP, outs[i - 1]), sine);
    outs[sides] = outs[0];
    for (int i = 0; i < (count - 1) * sides; i++) {
        int ring = i / sides;
        vector normals[4];
        trn_polygon polygon = {.normals = lathe.sides ? NULL : normals};
        for (int k = 0; k < 4; k++) {
            int at = ring + k / 2;
            vector out = outs[i % sides + (k == 1 || k == 2)];
            vector offset = {out.x * lathe.radii[0] * points[at].radius, out.y * lathe.radii[1] * points[at].radius,
                             points[at].height};
            polygon.corners[k] = along(lathe.centre, offset, 1);
            normals[k] = lathe.is_curved ? normal_between(lathe, points + trn_max(at - 1, 0),
                                                          points + trn_min(at + 1, count - 1), out)
                                         : normal_between(lathe, points + ring, points + ring + 1, out);
        }
        sink->add(sink, &polygon, coat);
    }
}
