load helper

@test "a hillshade equals GDAL's" {
    needs gdaldem
    tgen -t mountains -n 200 -p out.depth=32 -o a.tif
    gdaldem hillshade -q a.tif theirs.tif
    trender -t shade a.tif -o ours.tif
    for name in theirs ours; do gdal_translate -q -srcwin 1 1 198 198 $name.tif $name.in.tif; done
    between "$(gap <(gdal_values theirs.in.tif) <(gdal_values ours.in.tif))" 0 1
}

@test "a wall's shadow is as long as the sun's height makes it" {
    needs gdalinfo
    grid wall.tif 200 100 'x >= 40 && x < 45 ? 520 : 20'
    trender -t map -p sun_from=270 -p sun_height=45 -p occlusion=0 -p 'material=chalk #cccccc' wall.tif -o map.png
    lit=$(pixel map.png 150 50)
    between "$(pixel map.png 90 50)" 0 "$(calc "$lit * 0.8")"
    near "$(pixel map.png 99 50)" "$lit" 3
    near "$(pixel map.png 25 50)" "$lit" 3
}

@test "a point appears where the perspective puts it" {
    needs gdalinfo
    grid spot.tif 201 201 '(x - 150) ^ 2 + (y - 100) ^ 2 < 16 ? 12 : 10'
    trender -n 400x400 -p camera=100,200,1010 -p target=100,100 -p fov=90 -p haze=0 -p sun_height=80 \
        -p 'material=ground #0000ff' -p 'material=spot #ff0000 height>11' spot.tif -o view.png
    # 500 m to the right at a distance of 1414 m is 71 pixels.
    between "$(pixel view.png 271 200)" 150 255
    between "$(pixel view.png 255 200)" 0 80
    between "$(pixel view.png 129 200)" 0 80
}

@test "no sky shows through the ground between levels of detail" {
    needs gdalinfo
    tgen -t mountains -n 2048 -o a.tif
    trender -n 640x360 -p camera=50%,80%,3800 -p target=50%,65% -p fov=50 -p haze=0 -p quality=draft \
        -p 'material=red #ff0000' a.tif -o view.png
    same "$(paste <(gdal_values view.png 1) <(gdal_values view.png 3) | awk '$1 > $2' | wc -l)" $((640 * 360))
}

@test "the default camera shows an island whole, in its sea" {
    needs gdalinfo
    tgen -n 400 | trender -n 320x180 -p 'material=red #ff0000' -o view.png
    paste <(gdal_values view.png 1) <(gdal_values view.png 3) | awk '
        $1 > $2 + 30 { land++; x = (NR - 1) % 320; if (x < 2 || x > 317 || NR < 640 || NR > 178 * 320) cut++ }
        END { print land / NR, cut + 0 }' >found
    between "$(cut -d ' ' -f 1 found)" 0.12 0.7
    same "$(cut -d ' ' -f 2 found)" 0
}

@test "false colours follow the layer, and have a legend unless it is declined" {
    needs gdalinfo
    grid ramp.tif 400 300 x
    trender -t map -l height ramp.tif -o with.png
    trender -t map -l height -p legend=no ramp.tif -o without.png
    between "$(pixel with.png 390 20 2)" "$(($(pixel with.png 10 20 2) + 100))" 255
    differ "$(pixel with.png 12 285 3)" "$(pixel without.png 12 285 3)"
}
