#!/usr/bin/env bats
# How trender draws plants: in the wind, at a distance, against the light, and on snow.
load helper

# plant ROW...: level ground of 400 m, from 0,0 to 400,400 on the map, with these instances.
plant() {
    grid flat.tif 40 40 10
    printf '%s\n' kind,form,species,x,y,height,radius,colour "$@" >plants.csv
    tconv -p in.instances=plants.csv flat.tif -o scene.tif
}

OAK=tree,broadleaf,oak,200,200,16,5,#3f5f2a

# mean_of EXPRESSION: over all the pixels of a depth pass on standard input, in which `height` is the depth.
mean_of() {
    tcalc -q -e "value = $1" | fact - '.layers[1].mean * (.width * .height - .layers[1].voids) / .width / .height'
}

from_south() {
    trender -p pass=depth -p blades=no -p fov=20 -p camera=200m,130m,20 -p target=200m,200m,20 "$@"
}

@test "a crown lies further downwind the stronger the wind is" {
    plant "$OAK"
    from_south -n 120x60 -a 4 -p speed=0 -p 'at=0 wind=0' -p 'at=1 wind=5' -p 'at=2 wind=15' -p 'at=3 wind=30' scene.tif -o %d.tif
    # In columns east of the middle.
    shift_in() { calc "$(mean_of '(height < 90) * (column - 59.5)' <"$1") / $(mean_of 'height < 90' <"$1")"; }
    calm=$(shift_in 0.tif) breeze=$(shift_in 1.tif) gale=$(shift_in 2.tif) storm=$(shift_in 3.tif)
    between "$(calc "$breeze - ($calm)")" 0.1 3
    between "$(calc "$gale - ($breeze)")" 1.5 10
    between "$(calc "$storm - ($gale)")" 1.5 15
}

@test "crowns cover as much as impostors as they do with all their leaves" {
    for tree in broadleaf,oak,X,16,5 palm,palm,X,12,3.8; do
        rows=()
        for i in $(seq 0 35); do
            row=$((i / 6))
            rows+=("tree,${tree/X/$((110 + i % 6 * 35 + i * 7 % 11)),$((110 + row * 35 + i * 5 % 13))},#3f5f2a")
        done
        plant "${rows[@]}"
        cover() { trender -t map -n "$1" -p pass=depth -p wind=0 scene.tif | mean_of 'height > 12'; }
        between "$(calc "$(cover 133) / $(cover 800)")" 0.82 1.2
    done
}

@test "the eye adapts in a wood, and the sky looks brighter from it" {
    rows=()
    for i in $(seq 0 63); do
        row=$((i / 8))
        rows+=("tree,broadleaf,oak,$((172 + i % 8 * 8)),$((172 + row * 8)),16,5,#3f5f2a")
    done
    plant "${rows[@]}"
    # Level, through the gap between two rows of trunks.
    sky_from() {
        trender -n 8x8 -p fov=1 -p clouds=0 -p blades=no -p camera=200m,"$1"m,12 -p target=200m,400m,14 scene.tif -o sky.png
        pixel sky.png 4 1
    }
    outside=$(sky_from 300)
    between "$(calc "$(sky_from 190) - $outside")" 20 100
    near "$(sky_from 245)" "$outside" 4
}

@test "grass is lower than a flower that stands in it" {
    tallest() {
        plant "$@"
        trender -n 60x60 -p pass=depth -p wind=0 -p fov=8 -p camera=200m,199.99m,15 -p target=200m,200m,10 scene.tif |
            fact - '5 - .layers[0].min'
    }
    between "$(tallest)" 0.22 0.8
    between "$(tallest flower,blossom,gentian,200,200,0.15,0.05,#3b4fc4)" 0.1 0.22
}

@test "where snow lies an oak is bare, and a spruce is not" {
    plant "$OAK" tree,conifer,spruce,209,200,16,3,#24402c
    from_south -n 200x100 -p wind=0 scene.tif -o summer.tif
    from_south -n 200x100 -p wind=0 -p snowline=-500 scene.tif -o winter.tif
    kept() { calc "$(mean_of "(height < 90) * ($1)" <winter.tif) / $(mean_of "(height < 90) * ($1)" <summer.tif)"; }
    between "$(kept 'column < 145')" 0.1 0.65
    near "$(kept 'column > 147')" 1 0.02
}

@test "grass stands on grassy ground, and not on snow" {
    plant
    nearest() {
        trender -n 160x90 -p pass=depth -p fov=20 -p camera=200m,200m,12 -p target=200m,203m,10 "$@" scene.tif | mean_of height
    }
    bare=$(nearest -p blades=no)
    between "$(calc "$bare - $(nearest)")" 0.03 0.8
    near "$(nearest -p snowline=-500)" "$bare" 0.02
}

@test "a gust's pale patch crosses a meadow at the speed of the wind, also while that changes" {
    plant
    # From 346.4 m above, a pixel is 4 m wide.
    trender -n 100x100 -p camera=200m,199.99m,356.41 -p target=200m,200m,10 -p clouds=0 -p haze=0 -a 3 -p fps=0.5 \
        -p clock=100 -p 'at=0 wind=19' -p 'at=1 wind=21' -p 'at=2 wind=0' scene.tif -o frame%d.png
    for frame in 0 1; do
        convert frame$frame.png frame2.png -colorspace gray -compose mathematics -define compose:args=0,-2,2,0.5 -composite $frame.png
    done
    mismatch() { convert '0.png[60x60+20+20]' "1.png[60x60+$((20 + $1))+20]" +repage -compose difference -composite -format '%[fx:mean]' info:; }
    for pixels in 0 7 13; do
        between "$(calc "$(mismatch 10) / $(mismatch $pixels)")" 0 0.6
    done
}

@test "a frame of a wood in the wind depends neither on the frames before it nor on the processor" {
    plant "$OAK" grass,tuft,reed,191.2,165,1.6,0.5,#8a9450 tree,conifer,spruce,20,20,22,3,#24402c tree,conifer,spruce,380,380,22,3,#24402c
    film=(trender -n 96x54 -a 3 -p wind=15 -p 'at=0 camera=200m,170m,12' -p 'at=2 camera=190m,160m,12' -p 'target=200m,200m,14' scene.tif)
    "${film[@]}" -o all%d.png
    TERRANE_ISA=base "${film[@]}" -j 1 -p frames.range=2 -o one%d.png
    cmp all2.png one2.png
}
