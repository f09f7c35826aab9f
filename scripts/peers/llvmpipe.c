// Prints the seconds that Mesa takes for a lit 1080p frame of 8M triangles, from 2048x2048 16-bit heights on standard
// input.
#define GL_GLEXT_PROTOTYPES
#include <GL/osmesa.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>

enum { SIDE = 2048, WIDTH = 1920, HEIGHT = 1080, FRAMES = 6 };

static uint16_t heights[SIDE * SIDE];
static float vertices[SIDE * SIDE][6];
static uint32_t corners[SIDE - 1][SIDE - 1][6], pixels[WIDTH * HEIGHT];

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void build_mesh(void) {
    for (uint32_t at = 0; at < SIDE * SIDE; at++) {
        uint32_t x = at % SIDE, y = at / SIDE;
        float east = (float)(heights[at + (x + 1 < SIDE)] - heights[at]) / 100,
              south = (float)(heights[y + 1 < SIDE ? at + SIDE : at] - heights[at]) / 100;
        const float vertex[] = {
            -east, south, 1, (float)x / SIDE - 0.5f, 0.5f - (float)y / SIDE, (float)heights[at] / 300000};
        const uint32_t quad[] = {at, at + SIDE, at + 1, at + 1, at + SIDE, at + SIDE + 1};
        for (int k = 0; k < 6; k++) {
            vertices[at][k] = vertex[k];
            if (x + 1 < SIDE && y + 1 < SIDE)
                corners[y][x][k] = quad[k];
        }
    }
}

int main(void) {
    OSMesaContext context = OSMesaCreateContextExt(OSMESA_RGBA, 24, 0, 0, NULL);
    if (fread(heights, sizeof heights, 1, stdin) != 1 || !context ||
        !OSMesaMakeCurrent(context, pixels, GL_UNSIGNED_BYTE, WIDTH, HEIGHT))
        return 1;
    build_mesh();
    GLuint buffers[2];
    glGenBuffers(2, buffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, sizeof vertices, vertices, GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    glInterleavedArrays(GL_N3F_V3F, 0, NULL);
    const GLenum features[] = {GL_DEPTH_TEST, GL_CULL_FACE, GL_LIGHTING, GL_LIGHT0, GL_NORMALIZE};
    for (int i = 0; i < 5; i++)
        glEnable(features[i]);
    glMatrixMode(GL_PROJECTION);
    glFrustum(-0.0577, 0.0577, -0.0325, 0.0325, 0.1, 4);
    glMatrixMode(GL_MODELVIEW);
    glTranslatef(0, -0.1f, -1);
    glRotatef(-65, 1, 0, 0);
    double began = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        began = frame == 1 ? seconds() : began;
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glRotatef(10, 0, 0, 1);
        glDrawElements(GL_TRIANGLES, 6 * (SIDE - 1) * (SIDE - 1), GL_UNSIGNED_INT, NULL);
        glFinish();
    }
    return printf("%f\n", (seconds() - began) / (FRAMES - 1)) < 0;
}
