// The peer of the PNG writer: libpng at its defaults. usage: libpng WIDTH HEIGHT <little-endian.raw >out.png
#include <png.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    png_uint_32 width = (png_uint_32)strtoul(argv[1], NULL, 10), height = (png_uint_32)strtoul(argv[2], NULL, 10),
                y = 0;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_bytep row = png_malloc(png, 2 * (size_t)width);
    png_init_io(png, stdout);
    png_set_IHDR(png, info, width, height, 16, PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    png_set_swap(png);
    for (; y < height && fread(row, 2, width, stdin) == width; y++)
        png_write_row(png, row);
    png_write_end(png, info);
    return y != height;
}
