// Breaks a detail texture into blocks, order by order. A block is a bed's length between two joints, or a cell of a
// Voronoi diagram. Each is a tilted plane at a height of its own, and is broken in a way of its own by the next order,
// so that small fractures end at the large ones, as they do in rock. Lengths are in pixels.
#include "scene/textures/fracture.h"

#include "scene/textures/patterns.h"

enum { SIDE = TRN_DETAIL_SIDE };

typedef struct {
    vu bits;
    vf right, down; // from its middle
    vf inside;      // from its outline
} block;

// The same for every repeat of the texture.
V_INLINE vu wrapped_code(vf index, int count, uint32_t prime) {
    return (vu)v_to_int(index - (float)count * v_floor((index + 0.5f) / (float)count)) * prime;
}

V_INLINE vu mixed(vu code) {
    return v_scramble(v_scramble(code));
}

// The place of a boundary near a whole number, so that beds and blocks are of very uneven size.
V_INLINE vf boundary_at(vf index, int count, vu key) {
    return index + 0.9f * v_centred_byte(mixed(wrapped_code(index, count, V_PRIME_X) + key), 0);
}

// Gives the number of the span that holds a place, and the boundaries before and after it.
static vf find_span(vf place, int count, vu key, vf ends[2]) {
    vf nearest = v_floor(place + 0.5f);
    vf index = nearest - v_where(place < boundary_at(nearest, count, key), v_all(1));
    ends[0] = boundary_at(index, count, key);
    ends[1] = boundary_at(index + 1, count, key);
    return index;
}

static block block_in_bed(const trn_fracture_recipe *recipe, vf x, vf y, vu key) {
    float width = (float)SIDE / (float)recipe->columns, height = (float)SIDE / (float)recipe->rows;
    vf level = y / height, sides[2], faces[2];
    key = mixed(key + wrapped_code(find_span(level, recipe->rows, key, faces), recipe->rows, V_PRIME_Y));
    vf down = (level - 0.5f * (faces[0] + faces[1])) * height;
    vf along = (x + 1.1f * v_centred_byte(key, 1) * down) / width + v_centred_byte(key, 2);
    vf column = find_span(along, recipe->columns, key, sides);
    return (block){
        mixed(key + wrapped_code(column, recipe->columns, V_PRIME_Y)), (along - 0.5f * (sides[0] + sides[1])) * width,
        down,
        v_min(v_min(level - faces[0], faces[1] - level) * height, v_min(along - sides[0], sides[1] - along) * width)};
}

static block voronoi_block(const trn_fracture_recipe *recipe, vf x, vf y, vu key) {
    float width = (float)SIDE / (float)recipe->columns, height = (float)SIDE / (float)recipe->rows;
    vf u = x / width + v_centred_byte(key, 0), v = y / height + v_centred_byte(key, 1);
    vf column = v_floor(u), row = v_floor(v), nearest = v_all(8), next = v_all(8);
    vu columns[3];
    block found = {0};
    for (int i = 0; i < 3; i++)
        columns[i] = key + wrapped_code(column + (float)(i - 1), recipe->columns, V_PRIME_X);
    for (int j = 0; j < 3; j++) {
        vu code = wrapped_code(row + (float)(j - 1), recipe->rows, V_PRIME_Y);
        V_UNROLL
        for (int i = 0; i < 3; i++) {
            vu bits = mixed(columns[i] + code);
            vf right = u - column - ((float)i - 0.5f) - v_centred_byte(bits, 0);
            vf down = v - row - ((float)j - 0.5f) - v_centred_byte(bits, 1), squared = right * right + down * down;
            vi is_nearer = squared < nearest;
            next = v_min(next, v_max(nearest, squared));
            nearest = v_min(nearest, squared);
            found.bits = (vu)vi_select(is_nearer, (vi)bits, (vi)found.bits);
            found.right = v_select(is_nearer, right * width, found.right);
            found.down = v_select(is_nearer, down * height, found.down);
        }
    }
    found.bits = mixed(found.bits);
    found.inside = 0.5f * trn_minf(width, height) * (v_sqrt(next) - v_sqrt(nearest));
    return found;
}

// Cuts the steps between blocks back to slanted faces, by a sweep down the rows and another up them. Each goes round
// for a little more than once.
static void slant_steps(float *heights) {
    enum { OVERLAP = 64 };
    const float steepest = 2.7f, diagonal = 1.15f * steepest;
    float before[SIDE + 2];
    for (int way = 1; way >= -1; way -= 2) {
        for (int i = 0; i < SIDE + OVERLAP; i++) {
            float *row = heights + trn_canvas_index(0, way * i);
            memcpy(before + 1, heights + trn_canvas_index(0, way * (i - 1)), sizeof(float[SIDE]));
            before[0] = before[SIDE];
            before[SIDE + 1] = before[1];
            for (int x = 0; x < SIDE; x += LANES) {
                vf aslant = v_min(v_load(before + x), v_load(before + x + 2)) + diagonal;
                v_store(row + x, v_min(v_load(row + x), v_min(v_load(before + x + 1) + steepest, aslant)));
            }
        }
    }
}

void trn_fracture_canvas(const trn_fracture_recipe *orders, uint32_t key, trn_canvas *canvas) {
    for (int at = 0; at < TRN_DETAIL_PIXELS; at += LANES) {
        int x = at % SIDE, y = at / SIDE, own = trn_noise_index(canvas, x + SIDE / 4, y);
        int other = trn_noise_index(canvas, x + SIDE / 2, y + SIDE / 3);
        vf broad = v_load(canvas->broad + own), medium = v_load(canvas->medium + own);
        vf right = v_to_float(vi_ramp() + x + SIDE) + 4 * broad + 1.6f * medium;
        vf down = (float)(y + SIDE) + 4 * v_load(canvas->broad + other) + 1.3f * v_load(canvas->medium + other);
        vf height = v_all(0), tone = v_all(1), warmth = v_all(0);
        vu parent = (vu)vi_all((int32_t)key);
        for (const trn_fracture_recipe *order = orders; order < orders + TRN_FRACTURE_ORDERS && order->rows; order++) {
            block found = (order->is_bedded ? block_in_bed : voronoi_block)(order, right, down, parent);
            vu more = mixed(found.bits);
            vf openness = v_smoothstep(0, 0.5f, 2 * order->openness - 0.75f + 0.8f * broad + 0.4f * medium);
            vf crack = openness * v_clamp(0.3f + order->gap * (1 + 0.5f * medium) - found.inside, 0, 1);
            vf worn = v_positive(1 - found.inside / (order->bevel * (1.2f + v_clamp(medium - broad, -1, 1)) + 0.5f));
            vf tilt = v_centred_byte(found.bits, 1) * found.right + v_centred_byte(found.bits, 2) * found.down;
            height += 2 * (order->step * v_centred_byte(found.bits, 0) + order->tilt * tilt);
            height -= 0.6f * order->bevel * worn + 3 * order->gap * crack;
            tone *= (1 + 2 * order->variety * v_centred_byte(more, 0)) * (1 - 0.45f * crack);
            warmth += order->variety * v_centred_byte(more, 1);
            parent = found.bits;
            broad = -broad;
        }
        v_store(canvas->height + at, v_load(canvas->height + at) + height);
        for (int i = 0; i < 3; i++)
            v_store(canvas->colour[i] + at, v_load(canvas->colour[i] + at) * tone * (1 + warmth * (float)(1 - i)));
    }
    slant_steps(canvas->height);
}
