"""Query parameters that say how a visitor arrived, never which item a link leads to. All in lower case."""

TRACKING_PREFIXES = ("utm_", "pk_", "mtm_", "pd_rd_", "pf_rd_", "_ga", "hsa_", "mc_", "pr_rec_", "aspsessionid")

_CAMPAIGNS = "gclid gclsrc gbraid wbraid dclid gad_source fbclid msclkid yclid ttclid twclid igshid srsltid _gl"
_PLACEMENT = "ref_ spm scm qid queryid searchid search_id tracking_id _pos _sid _ss _fid _psq _trksid _trkparms"
_SESSIONS = "phpsessid jsessionid sessionid session_id sessid oscsid zenid xtcsid modsid force_sid cfid cftoken"

TRACKING_PARAMETERS = frozenset(f"{_CAMPAIGNS} {_PLACEMENT} {_SESSIONS}".split())
# These name a session only when the value is a long token: `sid=12` may well be an item or a section.
SESSION_IF_TOKEN = frozenset(("sid", "session", "s"))
# These mostly say which list a link stood on, and where. In some shops they name the item, so they stay in its link.
_PLACES = "pos position rank index sr list listname page from source src origin ref"
_LISTS = "cat catid cat_id category categoryid category_id cgid cpath path collection q search keywords"
MAYBE_PLACEMENT = frozenset(f"{_PLACES} {_LISTS}".split())
# A parameter that begins like one of these may choose an offer, whatever the canonical address says.
NAMING_AN_OFFER = ("variant", "variation", "attribute", "option", "sku", "size", "colo", "dwvar", "seller", "offer")
