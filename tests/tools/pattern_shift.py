"""Prints by how many pixels the pattern in some frames moves to the right from one to the next.

With three frames it compares their differences, which leaves out what stands still.
"""

import sys

import numpy as np
from truth import read_image

REACH = 30


def main(paths: list[str]) -> None:
    frames = np.array([read_image(path) for path in paths], dtype=float)
    first, second = np.diff(frames, axis=0) if len(paths) == 3 else frames
    kept = first[..., REACH:-REACH].ravel()
    shifts = range(-REACH, REACH + 1)
    fits = [np.corrcoef(kept, np.roll(second, -shift, -1)[..., REACH:-REACH].ravel())[0, 1] for shift in shifts]
    print(shifts[int(np.argmax(fits))])


if __name__ == "__main__":
    main(sys.argv[1:])
