import io

from PIL import Image


def png(colour="red"):
    output = io.BytesIO()
    Image.new("RGB", (4, 4), colour).save(output, "PNG")
    return output.getvalue()
