"""A photo or a scanner's picture as a person would see it on paper."""

from PIL import Image, ImageOps


def upright_grey(photo: Image.Image) -> Image.Image:
    """Turn a picture the way that its camera was held, and make it grey."""
    upright = ImageOps.exif_transpose(photo)
    if upright.mode.startswith("I"):  # Pillow would clip 16-bit greys to white
        upright = upright.convert("I").point(lambda value: value / 256)
    elif upright.has_transparency_data:  # as from a tablet's notes, where black ink lies on nothing
        upright = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright.convert("RGBA"))
    return upright.convert("L")
