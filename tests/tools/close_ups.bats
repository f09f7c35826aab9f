#!/usr/bin/env bats
# trender's ground and water from a few metres, against known answers.
load helper

# from_above PASS X Y HEIGHT [OPTION...]: a pass straight down onto a point in metres, with north up.
from_above() {
    trender -p pass="$1" -p camera="$2m,$3m${4:+,$4}" -p target="$2m,$3m,-100" -p blades=no -p clouds=0 "${@:5}"
}

# shift_east FIRST SECOND [THIRD]: by how many pixels a pattern has moved. With three frames, what stands still is left out.
shift_east() {
    "$PYTHON" -B "$BATS_TEST_DIRNAME/pattern_shift.py" "$@"
}

@test "between the cells the ground is curved, and a camera stands on that" {
    grid curve.tif 12 20 '100 + 0.3 * x * x'
    # Halfway between two cells, a flat quad would be 0.075 m higher.
    from_above depth 60 100 160 -n 201x21 -p fov=20 curve.tif -o depth.tif
    near "$(pixel depth.tif 100 10)" '60 - 0.3 * 5.5 * 5.5' 0.01
    from_above depth 63 104 '' -n 201x21 curve.tif -o depth.tif
    near "$(pixel depth.tif 100 10)" 2 0.005
}

@test "rock stands out of the ground near the eye, without cracks" {
    # A crack would show the plain at the level of the pit.
    grid slab.tif 20 20 'x + y ? 500 : 0'
    from_above depth 100 100 504 -n 480x270 -p fov=130 -p 'material=rock #808080' slab.tif -o depth.tif
    between "$(fact depth.tif '.layers[0].deviation')" 0.02 0.2
    between "$(fact depth.tif '.layers[0].max')" 4 4.6
}

@test "sand ripples lie across the wind" {
    grid flat.tif 20 20 100
    across() {
        from_above normal 100 100 102 -n 200x200 -p wind_from="$1" -p 'material=sand #c0a070' flat.tif -o normal.tif
        fact normal.tif '.layers[0].deviation / .layers[1].deviation'
    }
    between "$(across 270)" 1.5 10
    between "$(across 0)" 0.1 0.67
}

@test "a lake is level up to its shore, whatever the cells" {
    grid bowl.tif 21 21 '100 + 0.2 * ((x - 10) ^ 2 + (y - 10) ^ 2)'
    tcalc -q -e 'water = max(106 - height, 0)' bowl.tif -o lake.tif
    # The shore is 54.8 m from the middle, and the picture reaches 53 m east of that.
    from_above depth 151 105 113 -n 200x20 -p fov=90 -p 'material=sand #c0a070' lake.tif -o depth.tif
    near "$(fact depth.tif '.layers[0].min')" 7 0.005
    near "$(fact depth.tif '.layers[0].max')" 7 0.005
}

@test "a river's ripples go downstream at the speed of Manning's formula" {
    grid valley.tif 21 21 '100 + 0.4 * (x - 10) + (y < 8 || y > 12)'
    tcalc -q -e 'water = 0.3 * (row >= 8) * (row <= 12)' valley.tif -o river.tif
    # A pixel is 0.03 m, and 0.3 m of water on a slope of 0.04 runs at 1.5 m/s with a roughness of 0.06.
    from_above normal 105 105 130.3 -n 200x100 -p fov=11.4 -p wind=0 -a 3 -p motion=still -p fps=10 river.tif -o %d.tif
    near "$(shift_east 0.tif 1.tif 2.tif)" -5 1
}

@test "the sea has the height of its wind, and surf runs at the speed of its depth" {
    grid shore.tif 60 20 '0.4 * (x - 50)'
    # Pierson and Moskowitz give waves of 0.34 m for this wind, which is four deviations.
    from_above depth 50 100 20 -n 900x60 -p fov=90 -p wind=4 shore.tif -o depth.tif
    near "$(fact depth.tif '.layers[0].deviation')" 0.085 0.03
    # The middle is 1 m deep, where a wave runs at 3.1 m/s, and a pixel is 0.1 m.
    from_above depth 480 100 100 -n 300x20 -p fov=17 -p wind=6 -a 2 -p motion=still -p fps=2 shore.tif -o %d.tif
    near "$(shift_east 0.tif 1.tif)" 15.5 5
}

@test "water that the land shuts in has no swell" {
    grid lagoon.tif 30 16 'x < 10 || x > 12 && x < 28 && y > 1 && y < 14 ? -20 : 5'
    for x in 40 200; do from_above depth $x 80 20 -n 900x30 -p fov=90 -p wind=4 lagoon.tif -o $x.tif; done
    between "$(fact 40.tif '.layers[0].deviation')" 0.05 0.12
    between "$(fact 200.tif '.layers[0].deviation')" 0 0.02
}

@test "scree cannot lie on a cliff, which has the shape of rock" {
    grid cliff.tif 12 12 '100 + 20 * x'
    for kind in rock scree sand; do
        from_above depth 60 60 225 -n 60x60 -p fov=20 -p "material=$kind #808080" cliff.tif -o $kind.tif
    done
    same "$(sum scree.tif)" "$(sum rock.tif)"
    differ "$(sum sand.tif)" "$(sum rock.tif)"
}
