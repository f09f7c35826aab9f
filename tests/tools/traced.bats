#!/usr/bin/env bats
# quality=traced, against the laws of light and against the rasteriser.
load helper

setup_scene() {
    grid flat.tif 40 40 10
    printf '%s\n' kind,form,x,y,height,radius,yaw,material,colour "$@" >things.csv
    tconv -p in.instances=things.csv flat.tif -o scene.tif
    if ! trender -n 2x2 -p quality=traced -p traced.denoise=no flat.tif -o probe.png 2>probe.log; then
        grep -q 'needs Embree' probe.log && skip 'Embree is not installed'
        return 1
    fi
}

# From straight above, 4 pixels to 10 m, onto gray ground.
from_above() {
    trender -n 80x80 -p fov=11.42 -p camera=200m,200m,1010 -p target=200m,200m -p clouds=0 -p haze=0 -p sun_from=180 \
        -p 'material=chalk #999999' -p traced.denoise=no "$@" scene.tif
}

noise() {
    compare -metric RMSE "$1" "$2" null: 2>&1 | sed 's/.*(\(.*\))/\1/' || true
}

@test "a traced shadow is as long as the sun's height makes it, and open ground is as bright as when it is rasterised" {
    setup_scene building,cylinder,200,150,40,8,0,concrete,#999999
    from_above -p sun_height=30 -p quality=traced -o traced.png
    from_above -p sun_height=30 -o drawn.png
    lit=$(tone traced.png 20x20+5+5)
    near "$lit" "$(tone drawn.png 20x20+5+5)" 8
    # The top is 37 to 40 m above the ground, so the shadow of its far edge ends 72 to 77 m north of its middle.
    between "$(calc "$(tone traced.png 2x2+39+34) / $lit")" 0.2 0.7
    between "$(calc "$(tone traced.png 2x2+39+25) / $lit")" 0.93 1.07
}

@test "light that bounces off a red slope reddens the ground at its foot" {
    setup_scene building,cylinder,390,390,4,2,0,concrete,#999999
    grid scene.tif 40 40 'y < 15 ? 10 + 30 * (15 - y) : 10'
    for quality in good traced; do
        from_above -p sun_height=30 -p quality=$quality -p 'material=red #ff2020 height>12' -o $quality.png
    done
    redness() { calc "$(tone "$1" "$2" r) - $(tone "$1" "$2" g)"; }
    between "$(calc "$(redness traced.png 60x6+10+28) - $(redness good.png 60x6+10+28)")" 12 100
}

@test "noise halves at least with four times the paths, and the bytes do not depend on threads" {
    setup_scene tree,broadleaf,200,200,14,5,0,auto,#406020 building,house,212,205,7,4,20,auto,#b0a090
    shot() {
        trender -n 96x64 -p camera=200m,175m -p target=204m,200m,15 -p clouds=0 -p wind=0 -p blades=no -p quality=traced \
            -p traced.denoise=no "$@" scene.tif
    }
    shot -p traced.samples=2 -o few.png
    shot -p traced.samples=2 -j 1 -o one_thread.png
    cmp few.png one_thread.png
    shot -p traced.samples=8 -o more.png
    shot -p traced.samples=64 -p clock=0.001 -o truth.png
    between "$(calc "$(noise more.png truth.png) / $(noise few.png truth.png)")" 0.2 0.6
}

@test "the denoiser takes most of the noise out of bounced light" {
    setup_scene building,cylinder,390,390,4,2,0,concrete,#999999
    grid scene.tif 40 40 'y < 15 ? 10 + 30 * (15 - y) : 10'
    shade() { from_above -p quality=traced -p sun_from=0 -p sun_height=30 "$@"; }
    shade -p traced.samples=1 -o few.png
    shade -p traced.samples=32 -p clock=0.001 -o truth.png
    if ! shade -p traced.samples=1 -p traced.denoise=yes -o clean.png 2>clean.log; then
        grep -q 'cannot be loaded' clean.log && skip 'Open Image Denoise is not installed'
        return 1
    fi
    between "$(calc "$(noise clean.png truth.png) / $(noise few.png truth.png)")" 0 0.5
}

@test "traced water mirrors what lies above the picture" {
    setup_scene building,cylinder,390,390,4,2,0,concrete,#999999
    grid bay.tif 200 200 'y < 10 ? 300 : -50'
    # The camera looks down at the water, where the wall 1005 m away has its image down to 16.9 degrees.
    trender -n 40x40 -p fov=6 -p camera=100,110,5 -p target=100,106,0 -p wind=0 -p clouds=0 -p haze=0 -p sun_from=180 \
        -p 'material=red #ff0000' -p quality=traced -p traced.denoise=no bay.tif -o view.png
    between "$(calc "$(tone view.png 40x40+0+0 r) - $(tone view.png 40x40+0+0 b)")" 30 255
}

@test "only a view is traced, and its passes are the rasteriser's" {
    grid flat.tif 40 40 '10 + x'
    refuses 2 'quality=traced draws only the type view' trender -t map -p quality=traced flat.tif -o map.png
    trender -n 40x30 -p pass=depth flat.tif | cmp - <(trender -n 40x30 -p pass=depth -p quality=traced flat.tif)
}
