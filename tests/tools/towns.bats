#!/usr/bin/env bats
# Towns at eye level: their streets, their windows and their lamps.
load helper

# town CELLS: a flat map 600 m square with a town whose streets run north and east.
town() {
    tgen -q -t hills -n "$1" -p extent=600 -p relief=1 |
        tscatter -q -t buildings -n 60 -p direction=0 -p centre=300m,-300m -o town.tif
}

# The mean of a picture's linear light, from 0 to 255.
brightness() {
    "$PYTHON" -c 'import sys, numpy; from PIL import Image
print((255 * (numpy.asarray(Image.open(sys.argv[1]), float) / 255) ** 2.2).mean())' "$1"
}

@test "a street has its kerbs where they belong, however large the cells are" {
    for cells in 15 150; do
        town $cells
        # From straight above, at 10 pixels a metre. A street runs east, 23 m north of the centre.
        trender -q -n 100x100 -p fov=5.725 -p camera=290m,-277m,100 -p target=290m,-276.99m,0 -p instances=no \
            -p clouds=0 -p blades=no town.tif -o street.png
        # It is 10 m wide, and so its carriageway 6 m, between paler pavements.
        read -r north south < <("$PYTHON" -c 'import numpy; from PIL import Image
rows = numpy.asarray(Image.open("street.png"), float).mean((1, 2))
dark = numpy.flatnonzero(rows < (rows[5:15].mean() + rows[30:40].mean()) / 2)
print(dark[0], dark[-1] + 1)')
        near "$north" 20 1
        near "$south" 80 1
    done
    # No rock stands out of it.
    trender -q -n 120x120 -p pass=depth -p camera=290m,-277m,4 -p target=290m,-276.99m,-100 -p fov=70 -p instances=no \
        -p blades=no -p 'material=rock #808080' town.tif -o depth.tif
    between "$(fact depth.tif '.layers[0].deviation')" 0 0.003
}

@test "every building fronts a street, and still does in a mirror image" {
    town 150
    tclip -q -M 2x2 town.tif -o four.tif
    # A front is a building's right side, and no garden is 5 m deep.
    tconv -q -f csv four.tif | awk -F, 'NR > 1 { turn = $7 * atan2(0, -1) / 180
        print $4 + ($9 + 8) * cos(turn), $5 - ($9 + 8) * sin(turn) }' >fronts
    same "$(wc -l <fronts)" 240
    band=$(tinfo -f json four.tif | jq '[.layers[].name] | index("streets") + 1')
    between "$(gdallocationinfo -valonly -geoloc -b "$band" four.tif <fronts | sort -n | head -1)" 65000 65535
}

@test "a wall gives the same light whether its windows are cut, painted or too small to see" {
    tgen -q -t hills -n 16 -p extent=3000 -p relief=1 -o plain.tif
    printf '%s\n' kind,form,x,y,height,radius,length,yaw,colour 'building,box,1500,-1500,200,20,100,90,#b1aea5' >block.csv
    wall() {
        trender -q -n "$1" -p in.instances=block.csv -p camera=1500m,-2100m,100 -p target=1500m,-1500m,100 -p fov="$2" \
            -p clouds=0 -p haze=0 "${@:3}" plain.tif -o wall.png
        brightness wall.png
    }
    # The same 30 m of it, at 27 and at 13 samples a metre.
    near "$(calc "$(wall 400x100 3 -p sun_from=150) / $(wall 200x50 3 -p sun_from=150)")" 1 0.05
    # The same 160 m at night, dimmed so that no window is too bright for the picture.
    night=(-p hour=23 -p exposure=-3)
    near "$(calc "$(wall 200x200 16 "${night[@]}") / $(wall 6x6 16 "${night[@]}")")" 1 0.2
}

@test "street lamps glow against the night sky" {
    town 15
    view=(-n 160x90 -p 'camera=240m,-277m' -p 'target=300m,-277m,12' -p hour=23 -p clouds=0 -p blades=no town.tif)
    trender -q "${view[@]}" -o night.png
    trender -q "${view[@]}" -p pass=depth -o depth.tif
    gdal_values depth.tif >depths
    # The sky is blue, so what is orange there, two pixels or more from any surface, is a halo.
    between "$("$PYTHON" -c 'import numpy; from PIL import Image
depths = numpy.loadtxt("depths").reshape(90, 160)
sky = ~((depths > 0) & (depths < 1e6))
clear = numpy.all([numpy.roll(sky, (y, x), (0, 1)) for y in range(-2, 3) for x in range(-2, 3)], 0)
light = numpy.asarray(Image.open("night.png"), int)
print((clear & (light[..., 0] > light[..., 2] + 10)).sum())')" 10 1500
}
