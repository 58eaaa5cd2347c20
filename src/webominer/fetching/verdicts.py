"""What a layout tells the miner: which boxes are invisible, struck through, or beside the central region."""

import unicodedata

from webominer.model.layout import TEXT, Layout

# The central region is a column over the middle of the page, of at least these shares of its width, height and text.
_CENTRAL_WIDTH = 0.4
_CENTRAL_HEIGHT = 0.3
_CENTRAL_TEXT = 0.15
_LEAST_CENTRAL_HEIGHT = 200  # pixels; less is the middle cell of one record
_SIDE_WIDTH = 0.6  # of the central column's; a wider neighbour is its equal, as in a grid


def verdicts(layout: Layout) -> dict[str, list[int]]:
    """The indices of the boxes to be marked `hidden`, `struck` and `aside`."""
    boxes = layout.boxes
    return {
        "hidden": [index for index, box in enumerate(boxes) if box.visibility == "unseen"] + _spoken_prices(layout),
        "struck": [index for index, box in enumerate(boxes) if box.struck],
        "aside": _side_columns(layout),
    }


def _spoken_prices(layout: Layout) -> list[int]:
    """Words for screen readers, such as "Sold out", are true and stay; but a price that is shown outranks theirs."""

    def shows_price(root: int) -> bool:
        pending, text = [root], ""
        while pending:
            index = pending.pop()
            text += layout.boxes[index].text
            pending += [child for child in layout.children[index] if layout.boxes[child].visibility == "shown"]
        return any(map(str.isdigit, text)) and any(unicodedata.category(letter) == "Sc" for letter in text)

    spoken = [index for index, box in enumerate(layout.boxes) if box.visibility == "spoken" and shows_price(index)]
    outranked = set(filter(shows_price, {layout.boxes[index].parent for index in spoken}))
    return [index for index in spoken if layout.boxes[index].parent in outranked]


def _side_columns(layout: Layout) -> list[int]:
    boxes, found = layout.boxes, []
    texts = [len(box.text.strip()) for box in boxes]
    for index in reversed(range(1, len(boxes))):
        texts[boxes[index].parent] += texts[index]
    around_titles = {above for index, box in enumerate(boxes) if box.tag == "h1" for above in layout.branch(index)}
    least_height = max(_CENTRAL_HEIGHT * layout.height, _LEAST_CENTRAL_HEIGHT)
    for box_index, box in enumerate(boxes[1:], 1):
        centre = box.rectangle
        if not (centre.left < layout.width / 2 < centre.right and centre.height >= least_height):
            continue
        # A product's large photo is central too, but the price beside it is no sidebar.
        if centre.width < _CENTRAL_WIDTH * layout.width or texts[box_index] < _CENTRAL_TEXT * texts[0]:
            continue
        for sibling in layout.children[box.parent]:
            side = boxes[sibling].rectangle
            beside = side.right <= centre.left + 1 or side.left >= centre.right - 1
            level = side.top < centre.bottom and centre.top < side.bottom
            narrow = 0 < side.width <= _SIDE_WIDTH * centre.width
            if beside and level and narrow and boxes[sibling].tag != TEXT and sibling not in around_titles:
                found.append(sibling)
    return found
