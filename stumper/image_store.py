"""Images in Django's storage, named by the hash of their bytes."""

from django.core.files.base import ContentFile, File
from django.core.files.storage import default_storage

from stumper.images import Image, clean_image, data_uri


def store_image(image: Image | None) -> str:
    if image is None:
        return ""
    return store_once(image.name, ContentFile(image.data))


def store_once(name: str, content: File) -> str:
    """For a name that stands for its content."""
    # A file of another size was cut short by a crash.
    if default_storage.exists(name) and default_storage.size(name) != content.size:
        default_storage.delete(name)
    if not default_storage.exists(name):
        default_storage.save(name, content)
    return name


def read_image(name: str) -> bytes:
    with default_storage.open(name) as file:
        return bytes(file.read())


def load_image(name: str) -> Image | None:
    return clean_image(read_image(name)) if name else None


def read_data_uri(name: str) -> str:
    return data_uri(name, read_image(name)) if name else ""
