"""Judges the picture that the OpenGL example draws of the mannequin: check_opengl.py PICTURE.ppm"""

import sys
from pathlib import Path

PIXELS_A_METRE = 150
PANEL = 300
Figure = dict[tuple[float, float], bytes]


def read_figures(path: Path) -> list[Figure]:
    """For each panel, the colour at each point that is drawn, in metres from the feet."""
    _, size, _, pixels = path.read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    figures: list[Figure] = [{} for _ in range(width // PANEL)]
    for index in range(width * height):
        row, column = divmod(index, width)
        colour = pixels[index * 3 : index * 3 + 3]
        if colour != b"\xff\xff\xff":
            x = (column % PANEL - PANEL / 2) / PIXELS_A_METRE
            figures[column // PANEL][x, (height - row) / PIXELS_A_METRE - 0.2] = colour
    return figures


def covers(figure: Figure, x: float, y: float) -> bool:
    """Whether anything is drawn within 2 cm of a point."""
    return any(abs(own_x - x) < 0.02 and abs(own_y - y) < 0.02 for own_x, own_y in figure)


def main() -> int:
    """The mannequin is 1.8 m tall, and the camera shows its target (0.5, 1.75, 0.1) at x = 0.46."""
    figures = stand, walk, crouch, reach = read_figures(Path(sys.argv[1]))
    tops = [max(y for _, y in figure) for figure in figures]
    legs = [{point for point in figure if point[1] < 0.8} for figure in (stand, walk)]
    checks = {
        "all stand on the ground": all(abs(min(y for _, y in own)) < 0.04 for own in figures),
        "all are of a body's area": all(
            0.35 < len(own) / PIXELS_A_METRE**2 < 0.9 for own in figures
        ),
        "all are lit": all(len(set(own.values())) > 100 for own in figures),
        "standing, it is 1.8 m tall": abs(tops[0] - 1.8) < 0.04,
        "walking moves the legs": len(legs[0] ^ legs[1]) > len(legs[0]) / 2,
        "crouching, it is lower": max(y for _, y in crouch) < 1.55,
        "only reaching puts a hand on the target": [covers(own, 0.46, 1.75) for own in figures]
        == [own is reach for own in figures],
    }
    for claim, holds in checks.items():
        print("ok  " if holds else "FAIL", claim)
    return 0 if all(checks.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
