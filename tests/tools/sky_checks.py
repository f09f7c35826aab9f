"""Measures of pictures, for sky.bats: sky_checks.py NAME FILE... prints a line of numbers."""

import sys
from typing import Any

import numpy as np
from PIL import Image


def read(path: str) -> Any:
    return np.asarray(Image.open(path), dtype=float)


def correlation(first: Any, second: Any) -> Any:
    return np.corrcoef(first.ravel(), second.ravel())[0, 1]


def surround(path: str) -> Any:
    """Of depths three maps wide: the likeness to a mirror image, and relative slopes outside and at the edge."""
    heights = -read(path)
    side = heights.shape[0] // 3
    cells, nodes = slice(side, 2 * side), slice(side, 2 * side + 1)
    land = heights[nodes, nodes]
    slopes = np.diff(heights, axis=1)
    mirrored = np.diff(np.pad(land, side, mode="reflect"), axis=1)
    outside = np.ones(slopes.shape, dtype=bool)
    outside[nodes, cells] = False
    across_edge = abs(slopes[cells, [side - 1, 2 * side]]).mean()
    inside_edge = abs(slopes[cells, [side, 2 * side - 1]]).mean()
    return (
        correlation(slopes[outside], mirrored[outside]),
        abs(slopes[outside]).mean() / abs(slopes[~outside]).mean(),
        across_edge / inside_edge,
    )


def sharpness(path: str) -> Any:
    """The finest contrast in a picture's last quarter, as a share of that in its left half."""
    bends = abs(np.diff(read(path).mean(axis=2), 2, axis=0))
    width = bends.shape[1]
    return (bends[:, 3 * width // 4:].mean() / bends[:, : width // 2].mean(),)


def shadows(sky: str, ground: str, later: str) -> Any:
    """How well the shadows match the clouds above them, and the pixels by which they move east and south."""
    colours = read(sky)[::-1]
    is_cloud = colours[..., 2] - colours[..., 0] < 60
    first, second = (read(path)[..., 1] for path in (ground, later))
    shifts = [(east, south) for east in range(-15, 16) for south in range(-3, 4)]
    misfits = [abs(np.roll(first, (south, east), (0, 1)) - second)[16:-16, 16:-16].mean() for east, south in shifts]
    return correlation(is_cloud, -first), *shifts[np.argmin(misfits)]


def slant(*paths: str) -> Any:
    """How far streaks go to the right for each pixel down: the shear that makes them most alike four rows apart."""
    for path in paths:
        edges = np.diff(read(path)[..., 1], axis=1)
        shifts = np.arange(-8, 9)
        likeness = np.array([(np.roll(edges[:-4], shift, axis=1) * edges[4:]).mean() for shift in shifts])
        weights = np.maximum(likeness - likeness.max() / 2, 0)
        yield (shifts * weights).sum() / weights.sum() / 4


def visibility(near: str, far: str, air: str) -> Any:
    """Koschmieder's range, from a black wall at two distances 250 m apart. Medians leave out the flakes."""
    lights = [((np.median(read(path)[..., 1]) / 255 + 0.055) / 1.055) ** 2.4 for path in (near, far, air)]
    return (250 * np.log(50) / np.log((lights[2] - lights[0]) / (lights[2] - lights[1])),)


def lightning(during: str, after: str) -> Any:
    """The rows that a bolt crosses in each picture, and how much brighter the land is in the first."""
    first, second = read(during)[..., 1], read(after)[..., 1]
    return (first.max(axis=1) > 200).sum(), (second.max(axis=1) > 200).sum(), first[-20:].mean() / second[-20:].mean()


print(*globals()[sys.argv[1]](*sys.argv[2:]))
