"""The peer of `terode -t stream`: the seconds FastScape takes for a step, on a square of floats from stdin."""
import math
import sys
import time

import fastscapelib_fortran as fastscape
import numpy

STEPS: int = 10
heights: numpy.ndarray = numpy.frombuffer(sys.stdin.buffer.read(), "<f4").astype(float)
side: int = math.isqrt(heights.size)
fastscape.fastscape_init()
fastscape.fastscape_set_nx_ny(side, side)
fastscape.fastscape_setup()
fastscape.fastscape_set_xl_yl(8192, 8192)
fastscape.fastscape_set_dt(2e4)
fastscape.fastscape_init_h(heights)
fastscape.fastscape_set_u(numpy.full(heights.size, 1e-3))
fastscape.fastscape_set_bc(1111)
# One receiver for each cell and no deposition, which is its fastest setting.
fastscape.fastscape_set_erosional_parameters(
    numpy.full(heights.size, 1e-5), -1, 0.5, 1, numpy.full(heights.size, 3e-3), -1, 0, -1, -2
)
began: float = time.perf_counter()
for _ in range(STEPS):
    fastscape.fastscape_execute_step()
print((time.perf_counter() - began) / STEPS)
