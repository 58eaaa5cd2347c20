"""The keys under which scripts keep a product's fields: likeliest first, in lower case, without `_` or `-`."""

NAME = ("name", "title", "productname", "producttitle", "displayname", "itemname", "nome", "nombre")
DESCRIBING = ("item", "product", "productdescription", "productinfo", "details", "content")  # may hold the name
PRICE = (
    *("salepricemoney", "pricemoney", "saleprice", "salesprice", "sellingprice", "currentprice", "finalprice"),
    *("specialprice", "discountedprice", "discountprice", "offerprice", "actualprice", "calculatedprice"),
    *("pricewithtax", "currentretail", "formattedprice", "displayprice", "price", "pricev2", "pricevalue", "minprice"),
    *("prices", "priceinfo", "pricing", "pricerange", "preco", "precio"),
)
REGULAR_PRICE = (
    *("regularprice", "originalprice", "oldprice", "listprice", "wasprice", "compareatprice", "compareatpricev2"),
    *("displayregularprice", "displaycompareatprice", "previousprice", "regretail", "msrp", "rrp", "mrp"),
    *("pricemoney", "price"),
)
# Inside an object that stands for a price.
AMOUNT = (
    *("current", "sale", "special", "final", "now", "discountprice", "calculatedamount", "minvariantprice"),
    *("minimumprice", "centamount", "cents", "decimalvalue", "formatted", "formattedvalue", "value", "amount", "gross"),
    *("lowprice", "min", "baseprice", "regular"),
)
REGULAR_AMOUNT = (
    *("regular", "original", "old", "was", "list", "previous", "originalamount", "priceundiscounted", "baseprice"),
)
IN_MINOR_UNITS = frozenset(("centamount", "cents", "pricewithtax"))
# A whole-number price beside one of these is in cents, as in Shopify's variants.
BESIDE_MINOR_UNITS = ("publictitle", "inventorymanagement", "requiressellingplan")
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
IN_STOCK = ("purchasable", "instock", "isinstock", "available", "isavailable", "availableforsale")
SOLD_OUT = ("soldout", "issoldout", "outofstock", "isoutofstock")
STOCK = ("stock", "inventory")  # objects that hold the keys on stock
STOCK_STATUS = ("availability", "stockstatus", "stocklevel", "inventorystatus", "status")
STOCK_COUNT = ("quantityavailable", "inventoryquantity", "qtyinstock", "stockquantity", "stock")
UNLIMITED = ("unlimited", "allowbackorder", "backorderable")
SELLER = ("sellername", "seller")
# Products under these keys are not what the page is about.
ASIDE = r"recommend|related|upsell|crosssell|carousel|similar|recent|suggest|cart|menu|nav"
NOT_A_LISTING = r"variant|option|facet|filter"

# Variants.
VARIANT_LISTS = r"variants|variations|skus|sizes|combinations|childproducts"  # how the key of their list ends
VARIANT_ID = ("variationid", "variantid", "id")
OPTION_LISTS = ("selectedoptions", "optionvalues", "options", "attributes", "variationvalues", "variationattributes")
OPTION_VALUE = ("presentation", "optiontext", "displayvalue", "value", "label", "title", "name")
OPTIONS = ("option0", "option1", "option2", "option3", "color", "colour", "colorname", "size", "sizes", "sizename")
VARIANT_NAME = ("publictitle", "varianttitle", "variantname", "optionstext", "variant", "label", "title", "name")
NO_OPTIONS = frozenset(("default title", "default", "default variant", "default option value"))
