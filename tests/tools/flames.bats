#!/usr/bin/env bats
# trender's flames, firelight and smoke, measured in pictures.
load helper

# measure EXPRESSION FILE...: Python on the pictures a, b and c, as floats by row, column and channel.
measure() {
    OPENBLAS_NUM_THREADS=1 "$PYTHON" -c '
import sys, numpy as np
from PIL import Image
pictures = dict(zip("abc", (np.asarray(Image.open(name).convert("RGB"), float) for name in sys.argv[2:])))
def linear(p): return (p / 255) ** 2.2
def is_flame(p): return (p[..., 0] > 170) & (p[..., 0] > p[..., 2] + 60)
def middle(weights): return [(weights * (i + 0.5)).sum() / weights.sum() for i in np.indices(weights.shape)[::-1]]
def bearing(east, south): return np.degrees(np.arctan2(east, -south)) % 360
print(*np.ravel(eval(sys.argv[1], globals() | pictures)))' "$@"
}

# front FUEL WIND: on level ground of 128 m, a line of fire that runs north from y = 20 m. It reaches
# y = 65 m at `arrival` with flames of `length`. front.tif is stored just then, and extras.tif has all layers.
front() {
    [ -f plain.tif ] || grid plain.tif 64 64 10 -a_ullr 0 128 128 0
    local fire=(tburn -q -p "fuel=$1" -p "midflame=$2" -p wind_from=180 -p wind.steered=no -p patchiness=0 -p spotting=0
        -p damp=0 -p 'ignition.line=1m,20m 127m,20m' plain.tif)
    "${fire[@]}" -p extras=yes -o extras.tif
    read -r arrival length < <(tcalc -q -w 32,31,1,1 -e 'burn = burn' -l arrival,flame extras.tif | fact - '[.layers[1, 2].max] | @tsv')
    "${fire[@]}" -p time="$(calc "$arrival + 0.03")" -o front.tif
}

night() {
    trender -q -p hour=24 -p clouds=0 -p fire.smoke=0 -p fire.turbulence=0 -p wind=0 -p quality=draft "$@"
}

# A patch of fire in the middle of pale ground of 400 m.
bonfire() {
    grid wide.tif 40 40 10
    tcalc -q -e 'burn = (abs(column - 19.5) < 1) * (abs(row - 19.5) < 1); arrival = 10 + column; flame = 12 * burn' \
        wide.tif -o bonfire.tif
    map=(trender -q -t map -n 100 -p time=30.7 -p quality=draft -p 'material=chalk #707070' "$@" bonfire.tif)
}

@test "flames are as tall as tburn's flame length, with its layer or without" {
    # Half of the time a flame reaches above its length. A pixel is 0.2 m at the front, whose foot is at row 52.
    for case in '3 3 front' '4 3 extras'; do
        read -r fuel wind file <<<"$case"
        front "$fuel" "$wind"
        night -n 400x100 -p fov=43.6 -p surround=mirror -p blades=no -p camera=64m,165m,10.4 -p target=64m,65m,10.4 \
            -p time="$(calc "$arrival + 0.03")" "$file.tif" -o side.png
        near "$(measure '0.2 * np.median(52 - is_flame(a).argmax(0)) / '"$length" side.png)" 1 0.25
    done
}

@test "from above a front is an unbroken line, behind which grass flames for seconds and slash for minutes" {
    for case in '1 4 20' '13 60 300'; do
        read -r fuel least most <<<"$case"
        front "$fuel" 2
        night -t map -n 128 -p time="$arrival" front.tif -o above.png
        read -r depth unbroken < <(measure '[np.median(is_flame(a).sum(0)), is_flame(a)[61:67, 4:-4].any(0).mean()]' above.png)
        same "$unbroken" 1.0
        # It has come 45 m.
        between "$(calc "$depth / 45 * $arrival * 60")" "$least" "$most"
    done
}

@test "flames add light, which falls off over the ground" {
    bonfire
    for hour in 12 24; do
        "${map[@]}" -p hour=$hour -p fire.smoke=0 -o lit.png
        "${map[@]}" -p hour=$hour -p fire.smoke=0 -p fire.glow=0 -o dark.png
        between "$(measure '((linear(a) - linear(b)) @ [0.21, 0.72, 0.07]).min()' lit.png dark.png)" 0 1
    done
    read -r close farther flames < <(measure '[*(linear(a) - linear(b))[50, [55, 60], 0], is_flame(b).sum()]' lit.png dark.png)
    same "$flames" 0.0
    # At twice the distance, between the square and the cube of that.
    between "$(calc "$close / $farther")" 3.5 10
}

@test "smoke drifts down the wind, and its shadow lies away from the sun" {
    bonfire -p sun_height=45 -p sun_from=340 -p wind=9 -p wind_from=250 -p fire.glow=0
    "${map[@]}" -p fire.smoke=0 -o clear.png
    "${map[@]}" -p shadows=no -o smoke.png
    "${map[@]}" -o shaded.png
    read -r drift shadow < <(measure '[bearing(*np.subtract(plume := middle(abs(b - a).sum(2)), 50)),
        bearing(*np.subtract(middle((b - c).sum(2)), plume))]' clear.png smoke.png shaded.png)
    near "$drift" 70 15
    near "$shadow" 160 45
}

@test "the smoke of a fire that has just started has not come far" {
    bonfire -p wind=9 -p wind_from=270 -p fire.glow=0 -p shadows=no
    "${map[@]}" -p fire.smoke=0 -o clear.png
    "${map[@]}" -p time=29.2 -o young.png
    "${map[@]}" -o old.png
    # In 12 seconds the wind goes 108 m, and these columns lie beyond 160 m.
    read -r young old < <(measure '[abs(p - a)[:, 90:].max() for p in (b, c)]' clear.png young.png old.png)
    near "$young" 0 0
    between "$old" 3 255
}

@test "a stronger wind lays a plume lower" {
    bonfire
    view=(trender -q -n 120x80 -p time=30.7 -p clouds=0 -p fire.glow=0 -p quality=draft -p surround=mirror -p blades=no
        -p 'camera=200m,-200m,12' -p 'target=200m,200m,110' bonfire.tif)
    "${view[@]}" -p fire.smoke=0 -o clear.png
    for wind in 3 16; do
        "${view[@]}" -p wind=$wind -o smoke.png
        lean[wind]=$(measure '(bearing(*np.subtract(middle(abs(a - b)[:62].sum(2)), [60, 65])) + 180) % 360 - 180' clear.png smoke.png)
    done
    between "${lean[3]}" 10 "$(calc "${lean[16]} - 15")"
    between "${lean[16]}" 50 88
}
