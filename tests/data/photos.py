"""Pictures as cameras and editors write them."""

import numpy as np
from PIL import Image

SECRETS = (b"Ada Private", b"Secret folder", b"holiday", b"Exif", b"eXIf", b"JFIF")
RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)


def quarters(width=120, height=80):
    """Red and green above, and blue and white below."""
    corners = Image.fromarray(np.array([[RED, GREEN], [BLUE, WHITE]], np.uint8))
    return corners.resize((width, height), Image.Resampling.NEAREST)


def private_photo(folder):
    """A JPEG with an author and a place, in a folder and under a name that are private too."""
    exif = Image.Exif()
    exif[0x013B] = "Ada Private"
    exif[0x8825] = {1: "N", 2: (51.0, 30.0, 7.0), 3: "W", 4: (0.0, 7.0, 39.0)}
    path = folder / "Secret folder" / "holiday.jpg"
    path.parent.mkdir()
    quarters(300, 200).save(path, exif=exif, comment="Ada Private", quality=95)
    return path
