# A map of more than 2^31 cells, in files of more than 4 GB. It needs 20 GB of memory and 15 GB in TMPDIR.
load ../tools/helper

LAND=(-t hills -p cell=10 -p octaves=3 -n 46400x46500)
CORNER=46100,46300,300,200

big() {
    BIG=$BATS_FILE_TMPDIR/big.tif
    [ -e "$BIG" ] || tgen "${LAND[@]}" -p out.compress=none -o "$BIG"
    tgen "${LAND[@]}" -w $CORNER -o corner.tif
}

teardown() {
    rm -f "$BATS_TEST_TMPDIR"/*
}

@test "GDAL finds the last cell of a BigTIFF, and tinfo counts them all" {
    big
    between "$(wc -c <"$BIG")" 4.3e9 4.5e9
    same "$(pixel "$BIG" 46399 46499)" "$(pixel corner.tif 299 199)"
    same "$(sum -w $CORNER "$BIG")" "$(sum corner.tif)"
    same "$(fact "$BIG" '[(.layers[0].histogram | add), .layers[0].voids]')" "[$((46400 * 46500)),0]"
}

@test "pipes and other formats hold the far corner" {
    big
    same "$(tclip "$BIG" | tclip -w $CORNER | sum)" "$(sum corner.tif)"
    for format in raw pgm png tif; do
        tconv "$BIG" -o copy.$format
        same "$format $(sum -w $CORNER copy.$format)" "$format $(sum corner.tif)"
        rm copy.*
    done
}

@test "streamed tools equal their window in the far corner" {
    big
    same "$(tcalc -e 'height = height / 2 + column % 7' "$BIG" | tclip -w $CORNER | sum)" \
        "$(tcalc -e 'height = height / 2 + column % 7' -w $CORNER "$BIG" | sum)"
    same "$(terode -t talus -p repose=3 -p reach=20 -w 45000,45000,1400,1500 "$BIG" | sum -w 1100,1300,300,200)" \
        "$(tgen "${LAND[@]}" -w 44000,44000,2400,2500 | terode -t talus -p repose=3 -p reach=20 | sum -w 2100,2300,300,200)"
    tscatter -p density=0.002 -l height "$BIG" -o trees.tif
    between "$(fact trees.tif .instances -w $CORNER)" 1 100
}

@test "droplets reach the far corner of a map that is held whole" {
    big
    terode -t droplet -n 2M -l height "$BIG" | tclip -w $CORNER -o worn.tif
    between "$(tcalc -p file=corner.tif -e 'change = abs(height - corner)' worn.tif | fact - '.layers[-1].max')" 0.01 100
}

@test "models that number their cells in 32 bits refuse the map" {
    big
    for command in 'terode -t water' 'terode -t stream' tburn tgrow; do
        # shellcheck disable=SC2086 # the command is words
        refuses 1 'cells|memory' $command "$BIG" -o out.tif
    done
}
