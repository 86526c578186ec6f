"""What stands for a picture, a chart or another drawn thing in Word and PowerPoint."""

from typing import Any

from apps.documents.formats.inline import LeftOut

#: By an element that only that sort of drawing has.
_SORTS = {
    "chart": "charts",
    "relIds": "SmartArt",
    "OLEObject": "embedded files",
    "oleObj": "embedded files",
    "control": "form controls",
    "videoFile": "videos",
    "audioFile": "sound",
    "contentPart": "handwriting",
    "textpath": "WordArt and watermarks",
    "blip": "pictures",
    "imagedata": "pictures",
}
#: Plain shapes, whose text is read apart.
_SHAPES = {"wsp", "wgp", "wpc", "txbxContent", "rect", "line", "shape", "oval", "roundrect", "group"}


def describe_drawing(drawing: Any, left_out: LeftOut) -> str:
    """Notes what is left out, and gives the description that its author wrote for those who cannot see it."""
    names = {str(element.tag).rpartition("}")[2] for element in drawing.iter()}
    sort = next((sort for name, sort in _SORTS.items() if name in names), None)
    if sort or not names & _SHAPES:
        left_out.add(sort or "drawings of a sort that is not known")
    described = (each.get("descr") for each in drawing.iter("{*}docPr", "{*}cNvPr"))
    description = " ".join(next(filter(None, described), "").split()) if sort else ""
    is_a_files_name = " " not in description
    return "" if is_a_files_name else f" [{description}] "


def choose_alternatives(root: Any) -> None:
    """Where a file has content twice, keep the form for newer programs, and drop the one for older ones."""
    for alternatives in list(root.iter("{*}AlternateContent")):
        parent = alternatives.getparent()
        place = parent.index(alternatives)
        parent[place : place + 1] = list(alternatives[0]) if len(alternatives) else []
