#!/usr/bin/env bats
# The shape of the ground and of rivers from near by, as a depth pass from straight above shows it.
load helper

# depths_from_above HEIGHT ARGUMENT...: from that height over the middle of a map 600 m square.
depths_from_above() {
    trender -q -n 100x100 -p pass=depth -p camera=300m,-300m,"$1" -p target=300m,-299.99m,-900 -p blades=no "${@:2}" -o depth.tif
}

@test "level rock has relief, but no hollow that a plant would float over" {
    tgen -q -t fbm -n 60 -p cell=10 -p relief=0 -p sea=none | tcalc -q -e 'height = -5 * (row == 0)' -o plain.tif
    depths_from_above 10 -p fov=70 -p 'material=rock #808080' plain.tif
    between "$(fact depth.tif '.layers[0].max')" 10 10.07
    between "$(fact depth.tif '.layers[0].min')" 9 9.9
}

@test "a steep river is about level from bank to bank, though its cells are not" {
    # It runs south in two columns of cells, which differ by 4 m.
    tgen -q -t fbm -n 20 -p cell=30 -p relief=0 -p sea=none -p out.depth=32 |
        tcalc -q -e 'water = column == 9 || column == 10; height = 200 - 6 * row + 20 * (1 - water) + 4 * (column == 10)' -o river.tif
    depths_from_above 245 -p fov=17 river.tif
    between "$(calc "$(pixel depth.tif 2 50) - $(pixel depth.tif 97 50)")" 0 2
}
