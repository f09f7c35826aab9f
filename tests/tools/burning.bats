#!/usr/bin/env bats
# How trees and materials burn, in tburn and in pictures. CSV fields: 10 state, 18 burned.
load helper

# place ROW...: level ground of 160 m at a height of 10 m, with these instances.
place() {
    printf '%s\n' kind,form,material,x,y,height,radius,length,state,caught,burned "$@" >things.csv
    tgen -t fbm -n 32 -p relief=0 -p cell=5 -p sea=none -p out.depth=32 | tcalc -q -e 'height = 10' |
        tconv -p in.instances=things.csv -o scene.tif
}

# What stands at y = -60 is seen at 3 pixels a metre, with x = 80 in the middle.
look() {
    trender -n 300x60 -p camera=80m,-140m,16 -p target=80m,-60m,16 -p fov=64 -p blades=no -p shadows=no -p wind=0 \
        -p clouds=0 -p fire.smoke=0 -p surround=mirror "$@" scene.tif
}

# left FRAME X1 X2: the share of what stands between two values of x in frame 0 that is there in a later frame.
left() {
    local shown="shown = height < 86 && row < 45 && column > 3 * $2 - 90 && column < 3 * $3 - 90"
    count() { tcalc -q -e "$shown" "$1.tif" | fact - '.layers[1].mean * (.width * .height - .layers[1].voids)'; }
    calc "$(count "$1") / $(count 0)"
}

# red FILE X: the mean of red around a value of x.
red() {
    convert "$1" -crop "16x24+$((3 * $2 - 98))+20" -format '%[fx:255*mean.r]' info:
}

@test "rain and snow end a burning tree when 0.1 mm has fallen" {
    place tree,conifer,,80,-60,12,4,4,,,
    burn() { tburn -q -p fuel=3 -p blast=80m,-60m -p blast.radius=10 -p duration=10 "$@" | tconv -f csv | sed -n 2p | cut -d, -f 10,18; }
    IFS=, read -r state minutes < <(burn scene.tif)
    near "$minutes" 3 0.001
    for fall in rain snow; do
        printf 'time,%s\n0,0\n0.25,12\n' $fall >wet.csv
        IFS=, read -r state minutes < <(burn -p weather=wet.csv scene.tif)
        same "$state" scorched
        near "$minutes" 0.75 0.001
    done
    tcalc -q -e 'snowpack = abs(column - 15.5) < 1 && abs(row - 11.5) < 1' scene.tif -o snowy.tif
    IFS=, read -r state minutes < <(burn snowy.tif)
    same "$state" scorched
    near "$minutes" 0.3 0.001
}

@test "a tree burns from the side of the neighbour that lit it, and a skeleton stays unless it was put out" {
    place tree,broadleaf,,{50,110},-60,12,5,5,snag,5,3 tree,snag,,{38,122},-60,6,3,3,snag,4,3 \
        tree,broadleaf,,80,-60,12,5,5,scorched,5,0.5
    look -a 3 -p pass=depth -p at='0 time=0' -p at='1 time=5.9' -p at='2 time=100' -o %d.tif
    between "$(calc "$(left 1 43 49) / $(left 1 51 60)")" 0.01 0.8
    between "$(calc "$(left 1 111 117) / $(left 1 100 109)")" 0.01 0.8
    between "$(left 2 43 60)" 0.02 0.4
    between "$(left 2 70 90)" 0.45 0.95
}

@test "concrete and metal keep their shapes, wood leaves a shell, and cloth and plastic little" {
    place building,box,{concrete\,48,wood\,64,metal\,80,cloth\,96},-60,9,4,4,burnt,1,10 \
        building,cylinder,plastic,112,-60,9,4,4,burnt,1,10
    look -a 2 -p pass=depth -p at='0 time=0' -p at='1 time=100' -o %d.tif
    near "$(left 1 40 56)" 1 0.02
    between "$(left 1 56 72)" 0.15 0.8
    near "$(left 1 72 88)" 1 0.02
    between "$(left 1 88 104)" 0 0.2
    between "$(left 1 104 120)" 0 0.2
}

@test "metal glows and cools, rain puts a tree out, and the fire's time runs with the clock" {
    place building,cylinder,metal,50,-60,9,4,4,burnt,1,10 tree,broadleaf,,110,-60,12,5,5,snag,7.4,3
    look -p hour=24 -a 2 -p motion=still -p fps=1 -p speed=30 -p time=7.5 -o %d.png
    look -p hour=24 -p time=8 -p clock=30 -o still.png
    cmp 1.png still.png
    look -p hour=24 -a 2 -p at='0 time=8' -p at='1 time=8.5' -p at='0 weather.rain=0' -p at='1 weather.rain=30' -o wet%d.png
    between "$(calc "$(red wet0.png 110) / $(red wet1.png 110)")" 4 1000
    look -p hour=24 -p time=60 -o cold.png
    between "$(calc "$(red still.png 50) / $(red cold.png 50)")" 3 1000
}

@test "the ground glows along its front, hardly behind it, and not at all when it is cold" {
    # The front moves east at a metre a minute, and is at x = 20 m after 20 minutes.
    tgen -t fbm -n 40 -p relief=0 -p cell=1 -p sea=none -p out.depth=32 |
        tcalc -q -e 'burn = 0.7' -e 'arrival = column + 0.5' -o scar.tif
    map() { trender -t map -n 400 -p hour=24 -p fire.smoke=0 -p fire.turbulence=0 -p wind=0 "$@" scar.tif; }
    bright() { convert front.png -crop "$1" -channel R -separate +channel -threshold 50% -format '%[fx:mean]' info:; }
    map -p time=20 -o front.png
    between "$(bright 4x400+196+0)" 0.3 1
    between "$(bright 100x400+0+0)" 0 0.02
    same_bytes <(map -p time=2000) <(map -p time=2000 -p fire.glow=0)
}

@test "a fire that is smaller than a cell is round" {
    # It spreads at a metre a minute from the middle of a cell of 40 m. A pixel is a metre.
    tgen -t fbm -n 5 -p relief=0 -p cell=40 -p sea=none -p out.depth=32 |
        tcalc -q -e 'burn = 0.9' -e 'arrival = 40 * sqrt((column - 2) ^ 2 + (row - 2) ^ 2)' -o scar.tif
    trender -t map -n 200 -p hour=24 -p fire.smoke=0 -p fire.turbulence=0 -p wind=0 -p time=25 scar.tif -o ring.png
    convert ring.png -channel R -separate +channel -threshold 90% -depth 8 txt: |
        awk -F'[,:]' '/#FFFFFF/ && ($1 - $2) ^ 2 < 9 { print sqrt(($1 - 99.5) ^ 2 + ($2 - 99.5) ^ 2) }' >diagonal
    # Between bilinear times the front would be 20 m away there.
    near "$(sort -n diagonal | tail -n 1)" 25.5 2
}

@test "burnt leaves fall through the air below a crown" {
    place tree,broadleaf,,80,-60,14,5,5,snag,5,3
    local view=(trender -n 240x60 -p 'camera=80m,-68m,10.6' -p 'target=80m,-60m,11' -p fov=64 -p blades=no -p shadows=no
        -p wind=0 -p clouds=0 -p fire.smoke=0 -p fire.glow=0 -p surround=mirror scene.tif)
    # The dark pixels in the sky to the left of the trunk.
    specks() { "${view[@]}" -p time="$1" | convert - -crop 90x30+10+4 -threshold 35% -format '%[fx:w * h * (1 - mean)]' info:; }
    near "$(specks 5)" 0 0
    between "$(specks 6)" 3 300
    near "$(specks 9)" 0 0
}
