"""What HTML's elements are for."""


def _set(names: str) -> frozenset[str]:
    return frozenset(names.split())


TEXT = "#text"

# Nothing inside these is content.
DROPPED = _set("head script style template link meta title base datalist noframes noembed")
# These stay in the tree, without their children.
OPAQUE = _set("svg iframe canvas textarea")
# These change how words look, and never part one text from the next.
FORMATTING = _set("b strong i em u mark sup sub small big font tt code kbd samp var abbr acronym q wbr nobr bdi bdo")
BLOCKS = _set(
    "address article aside blockquote body br button caption center dd details dialog div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li main menu nav ol optgroup option p pre "
    "section select summary table tbody td tfoot th thead tr ul"
)
IMAGES = _set("img amp-img")
PLUGINS = _set("audio video embed object iframe")
FIELDS = _set("input select textarea button")
SEPARATORS = _set("hr br")
STRUCTURES = _set("table ul ol dl")
