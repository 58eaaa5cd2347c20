"""The keys under which scripts keep a product's fields: likeliest first, in lower case, without `_` or `-`."""

NAME = ("name", "title", "productname", "producttitle", "displayname", "itemname", "nome", "nombre")
PRICE = (
    *("saleprice", "salesprice", "sellingprice", "currentprice", "finalprice", "specialprice", "discountedprice"),
    *("offerprice", "actualprice", "formattedprice", "displayprice", "price", "pricevalue", "minprice", "prices"),
    *("priceinfo", "pricing", "pricerange", "preco", "precio"),
)
REGULAR_PRICE = (
    *("regularprice", "originalprice", "oldprice", "listprice", "wasprice", "compareatprice", "previousprice"),
    *("msrp", "rrp", "mrp", "price"),
)
# Inside an object that stands for a price.
AMOUNT = (
    *("current", "sale", "final", "now", "minvariantprice", "minimumprice", "centamount", "cents", "formatted"),
    *("formattedvalue", "value", "amount", "gross", "lowprice", "min"),
)
REGULAR_AMOUNT = ("regular", "original", "old", "was", "list", "previous")
IN_MINOR_UNITS = frozenset(("centamount", "cents"))
CURRENCY = ("currency", "currencycode", "pricecurrency", "currencyiso")
URL = ("url", "producturl", "canonicalurl", "pdpurl", "link", "href", "permalink", "itemurl", "seourl", "path")
IMAGE = (
    *("image", "imageurl", "primaryimage", "mainimage", "featuredimage", "thumbnail", "thumbnailurl", "img"),
    *("images", "picture", "photo", "src", "url"),
)
BRAND = ("brand", "brandname", "vendor", "manufacturer")
SKU = ("sku", "skuid", "articlenumber", "itemnumber", "productcode")
GTIN = ("gtin", "gtin13", "gtin12", "gtin14", "gtin8", "ean", "upc", "barcode", "isbn")
MPN = ("mpn", "modelnumber", "manufacturerpartnumber")
IN_STOCK = ("instock", "isinstock", "available", "isavailable", "availableforsale")
SOLD_OUT = ("soldout", "issoldout", "outofstock", "isoutofstock")
SELLER = ("sellername", "seller")
# Lists under these keys are not the page's listing.
ASIDE = r"recommend|related|upsell|crosssell|carousel|similar|recent|suggest|cart|menu|nav|variant|option|facet|filter"
