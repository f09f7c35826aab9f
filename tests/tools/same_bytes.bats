load helper

# One line for each model and picture.
fingerprints() {
    for type in island archipelago mountains hills mesa fbm; do
        tgen -t $type -n 131x97 -p out.depth=32 "$@" | sum
    done
    for noise in perlin billow cellular; do
        tgen -t fbm -n 131x97 -p noise=$noise -p terrace=40 -p edge=wrap -p out.depth=32 "$@" | sum
    done
    tgen -t archipelago -n 601x555 -s 7 -p out.depth=32 "$@" -o start.tif
    for type in $(terode -P | sed -n 's/^# the model (\(.*\))$/\1/p' | tr '|' ' '); do
        terode -q -t "$type" "$@" start.tif | sum
    done
    tclip -i largest -n 333 -M 2x1 -l slope,curvature,ao,snow,normal,splat,colour "$@" start.tif | sum
    for type in flowers rocks buildings; do
        tscatter -q -t $type -n 200 "$@" start.tif | sum
    done
    tscatter "$@" start.tif | tscatter -t buildings "$@" | trender -n 321x200 -f tif -p out.compress=none "$@" | cksum
    tscatter "$@" start.tif | tburn -p wind=15 -p lightning=5 -p extras=yes "$@" | sum
    tgrow -q -n 6 -p at='6 fire=50%,50%' -p weight.fire=100 "$@" start.tif | sum
    tgen -t hills -n 200 -p extent=600 -p relief=60 "$@" | tscatter -t buildings -n 30 | tscatter | tburn -p wind=12 -p time=12 -i 30%,50% -o near.tif
    for hour in 16 21; do
        trender -a 2 -n 201x120 -p camera=60%,70% -p target=35%,50% -p hour=$hour -p fog=0.2 -p clouds=0.6 "$@" near.tif | cksum
    done
    for type in view map shade; do
        trender -t $type -n 321x200 -f tif -p out.compress=none "$@" start.tif | cksum
    done
}

@test "1, 2 and 7 threads give the same content" {
    fingerprints -j 1 >one
    between "$(sort -u one | wc -l)" 16 99
    fingerprints -j 2 | diff one -
    fingerprints -j 7 | diff one -
}

@test "every SIMD path gives the same content" {
    TERRANE_ISA=base tgen -V | grep base
    TERRANE_ISA='base' fingerprints >./base
    TERRANE_ISA=avx2 fingerprints | diff base -
    TERRANE_ISA=avx512 fingerprints | diff base -
}

@test "gcc and clang give the same content" {
    needs gcc clang
    other=clang
    if grep -q 'clang version' "$BUILD/bin/tgen"; then other=gcc; fi
    env -u MAKEFLAGS make -s -C "$ROOT" -j "$(nproc)" CC=$other BUILD="$BUILD/$other"
    fingerprints >own
    PATH=$BUILD/$other/bin:$PATH fingerprints | diff own -
    PATH=$BUILD/$other/bin:$PATH TERRANE_ISA=base fingerprints | diff own -
}

@test "a pipe equals the same steps through files" {
    tgen -t archipelago -n 500 -s 7 -o a.tif
    tclip -i largest a.tif -o b.tif
    terode b.tif -o c.tif
    terode -t droplet c.tif -p out.compress=zstd -o d.tif
    tgen -t archipelago -n 500 -s 7 | tclip -i largest | terode | terode -t droplet >piped.tif
    same "$(tinfo -f json piped.tif)" "$(tinfo -f json d.tif)"
    trender -n 200x100 d.tif -o file.png
    tclip d.tif | trender -n 200x100 | cmp - file.png
}

@test "the checksum follows the content, not its storage" {
    tgen -n 64 -o a.tif
    same "$(tclip a.tif -f png | sum)" "$(sum a.tif)"
    same "$(tclip a.tif -p out.depth=32 | sum)" "$(sum a.tif)"
    differ "$(tgen -n 64 -s 2 | sum)" "$(sum a.tif)"
}
