load helper

untouched() {
    same "$(cat out.tif)" precious
    same "$(find . -name '*.part' | wc -l)" 0
}

@test "a cut-off file or pipe is an error wherever it ends" {
    echo precious >out.tif
    tgen -n 300 -o whole.tif
    tgen -n 300 -o whole.png
    tgen -n 300 | cat >stream.tif
    for name in whole.tif whole.png stream.tif; do
        size=$(wc -c <$name)
        for kept in 9 200 $((size / 2)) $((size - 7)); do
            head -c $kept $name >part
            refuses 1 'part: .*cut.off' terode part -o out.tif
            refuses 1 'standard input: .*cut.off' tclip -w 0,0,5,5 -o out.tif < <(cat part)
        done
    done
    untouched
}

@test "a foreign, empty or missing file is named with its cause" {
    echo precious >out.tif
    echo 'Dear diary' >letter.tif
    printf '\377\330\377\340' >photo.png
    : >empty.tif
    refuses 1 '^terode: letter.tif: it is not a tif file' terode letter.tif -o out.tif
    refuses 1 'JPEG' terode photo.png -o out.tif
    refuses 1 'empty' terode empty.tif -o out.tif
    refuses 1 'absent.tif: .*No such file' terode absent.tif -o out.tif
    untouched
}

@test "bad numbers, keys and options are wrong usage" {
    echo precious >out.tif
    refuses 2 "size: '12q'" tgen -n 12q -o out.tif
    refuses 2 "size: '0'" tgen -n 0 -o out.tif
    refuses 2 "size: '2000000'" tgen -n 2000000 -o out.tif
    refuses 2 "land: 'nan'" tgen -p land=nan -o out.tif
    refuses 2 "did you mean 'relief'" tgen -p releif=3 -o out.tif
    refuses 2 'no option -z' tgen -z -o out.tif
    refuses 2 'needs a value' tgen -o out.tif -s
    refuses 2 "'.bmp' is not a format" tgen -o out.bmp
    refuses 2 'TERRANE_ISA' env TERRANE_ISA=mmx tgen -o out.tif
    untouched
}

@test "a full disk is an error" {
    echo precious >out.tif
    refuses 1 'No space left' tgen -n 64 -f tif -o /dev/full
    refuses 1 'No space left' sh -c 'tgen -n 64 -f png >/dev/full'
    refuses 1 'No space left' sh -c 'tgen -h >/dev/full'
    refuses 1 'out.tif: cannot write' sh -c 'ulimit -f 20; tgen -o out.tif'
    refuses 1 'out.tif: cannot write' sh -c 'ulimit -f 20; tgen -f png -o out.tif'
    untouched
}

@test "a job that cannot fit is refused with its need" {
    refuses 1 'needs [0-9.]+ GB' sh -c 'ulimit -v 1000000; tgen -j 1 -n 40000 | terode -j 1 -o out.tif'
    [ ! -e out.tif ]
}

@test "a closed pipe ends a tool quietly" {
    tgen -n 4096 2>said | head -c 10 >first || true
    same "$(wc -c <first) $(wc -c <said)" '10 0'
}

@test "a tool that is told to stop leaves no file" {
    echo precious >out.tif
    tgen -n 60000 -o out.tif &
    until [ -n "$(find . -name '*.part')" ]; do sleep 0.02; done
    kill $!
    wait $! || true
    untouched
}

@test "a terminal gets no binary data, and is not read as input" {
    needs script
    run script -qec 'tgen -n 8' /dev/null
    same "$status" 2
    grep 'not written to a terminal' <<<"$output"
    run script -qec 'terode' /dev/null
    same "$status" 2
    grep 'usage: terode' <<<"$output"
}
