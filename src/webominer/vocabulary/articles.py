"""How pages say who wrote them and when, and what they call the parts around their content."""

# Whole class names and ids that stand in for HTML's landmarks. A "menu" may be a restaurant's, so it is none.
SURROUNDINGS = (
    "footer", "site-footer", "sidebar", "nav", "navbar", "breadcrumb", "breadcrumbs",
    "cookie-banner", "cookie-notice", "cookie-consent",
)  # fmt: skip

# What stands before an author's name; the longer phrases come first.
LEAD_INS = (
    "written by", "posted by", "words by", "author", "by",
    "geschrieben von", "autorin", "autor", "von",
    "écrit par", "auteur", "par",
    "escrito por", "por", "scritto da", "di", "door", "av", "af", "автор",
)  # fmt: skip

# The names of <meta> elements, in lower case, the most trustworthy first.
AUTHOR_META = ("author", "article:author", "citation_author", "dc.creator", "dcterms.creator", "parsely-author", "byl")
DATE_META = (
    "article:published_time", "citation_publication_date", "citation_date", "dc.date.issued", "dcterms.issued",
    "dc.date", "dcterms.date", "date", "pubdate", "publishdate", "publish-date", "parsely-pub-date",
)  # fmt: skip
