"""The peer of `terode -t water`: the seconds RichDEM takes to fill and accumulate a square of floats from stdin."""
import math
import sys
import time

import numpy
import richdem

heights: numpy.ndarray = numpy.frombuffer(sys.stdin.buffer.read(), "<f4")
ground: richdem.rdarray = richdem.rdarray(heights.reshape(math.isqrt(heights.size), -1).copy(), no_data=-1e30)
ground.geotransform = [0, 1, 0, 0, 0, -1]
began: float = time.perf_counter()
richdem.FillDepressions(ground, epsilon=True, in_place=True)
richdem.FlowAccumulation(ground, method="D8")
print(time.perf_counter() - began)
