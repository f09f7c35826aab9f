// The peer of the generator: 1024² samples of libnoise's Perlin noise in 8 octaves.
#include <cstdio>
#include <libnoise/noise.h>

int main() {
    noise::module::Perlin perlin;
    perlin.SetOctaveCount(8);
    double sum = 0;
    for (int y = 0; y < 1024; y++)
        for (int x = 0; x < 1024; x++)
            sum += perlin.GetValue(x / 750.0, y / 750.0, 0.5);
    std::printf("%g\n", sum);
}
