"""What tells a shop's pages from those of a forum, a manual or a magazine. Each is a pattern for lower-case text."""

CART = (
    r"\b(?:cart|basket|shopping.?bag|my.?bag|checkout|warenkorb|panier|carrito|cesta|carrinho|carrello|winkelwagen"
    r"|winkelmand|varukorg|handlekurv|kurv|ostoskori|koszyk|ko[sš][ií]k|kos[aá]r|sepet|korzina)|корзин|кошик|カート|购物车|장바구니"
)
SHOP_TERMS = (
    r"\b(?:shipping|delivery|returns|refund|versand|lieferung|widerruf|livraison|retours|env[ií]os?|devoluciones"
    r"|entrega|frete|spedizion|verzend|retourneren|dostawa|zwroty|doprava|leverans|frakt|kargo)|доставка|配送"
)
# Marks that shop programs leave in their pages.
SHOP_PROGRAMS = (
    r"cdn\.shopify\.com|woocommerce|prestashop|mage/cookies|magento|bigcommerce|shopware|opencart|route=product"
    r"|demandware|nopcommerce|vtex|ecwid|oscar\.(?:init|basket)|sylius|spree"
)
DISCUSSION_OR_MANUAL = (
    r"\b(?:forums?|threads?|topics?|community|discuss\w*|questions|docs?|documentation|manual|wiki|reference)\b"
)
ARTICLE_TYPES = r'"@type"\s*:\s*\[?\s*"(?:\w*article|blogposting|discussionforumposting|qapage)"'
OFFER_TYPES = r'"@type"\s*:\s*"(?:aggregate)?offer"|schema\.org/(?:aggregate)?offer'
AFFILIATE_NOTE = r"affiliate|(?:earn|receive)s? (?:a |an )?(?:small )?commission|provision erhalten|liens? affili"
