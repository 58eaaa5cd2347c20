"""What the words of an address, or of a link, say about where it leads. All in lower case."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Pages that act on a visitor's session, and the small print. Link texts are looked up with hyphens for spaces.
NEVER_A_LIST = _words("""
    cart basket shopping-cart shopping_cart shoppingcart view-cart viewcart view-basket add-to-cart add_to_cart
    addtocart add-to-basket buy-now checkout login log-in logon logout log-out signin sign-in signout sign-out signup
    sign-up register account accounts my-account myaccount your-account customer wishlist wish-list favorites favourites
    compare password order-history track-order newsletter subscribe unsubscribe wp-admin wp-login wp-json cdn-cgi about
    about-us aboutus contact contact-us contactus privacy privacy-policy terms terms-of-service terms-of-use
    terms-and-conditions terms-conditions policies cookie-policy legal imprint faq faqs help shipping shipping-policy
    delivery returns refund-policy accessibility warenkorb in-den-warenkorb kasse anmelden abmelden registrieren konto
    mein-konto merkzettel wunschliste impressum datenschutz agb kontakt widerruf versand ueber-uns über-uns panier
    commande connexion compte mon-compte mentions-legales cgv nous-contacter livraison carrito mi-cuenta iniciar-sesion
    aviso-legal contacto carrinho minha-conta contato carrello accedi contatti chi-siamo winkelwagen winkelmand
    afrekenen inloggen klantenservice varukorg handlekurv ostoskori koszyk logowanie regulamin kosik prihlaseni sepet
    sepetim giris korzina корзина
""")

# The next word of the address names a category, whatever else it could mean.
CATEGORY = _words("""
    c cat category categories product-category collection collections department departments dept
    kategorie kategorien produkt-kategorie categorie categorie-produit rayon categoria categorias categoria-producto
    kategori kategoria kategoriya
""")
CATALOGUE = CATEGORY | _words("""
    shop store catalog catalogue browse products list listing katalog produkte sortiment boutique produits tienda
    catalogo productos loja produtos negozio prodotti winkel producten sklep produkty
""")

# Lists whose products are mostly in the categories too.
SELECTION = _words("""
    all all-products shop-all sale sales deals offers specials clearance outlet new new-arrivals new-in bestsellers
    best-sellers featured brand brands manufacturer manufacturers vendors tag tags product-tag search
    angebote neuheiten marken hersteller suche soldes promotions nouveautes marques recherche ofertas novedades marcas
    offerte marche aanbiedingen merken promocje nowosci
""")

EDITORIAL = _words("""
    blog blogs news article articles post posts magazine journal stories story guide guides press author archive
    archives forum community event events calendar reviews support careers jobs stores locations gallery image images
    video videos magazin ratgeber presse kalender karriere filialen actualites conseils calendrier noticias notizie
    nieuws aktualnosci
""")

# Query parameters, by what they do to a list.
PRESENTATION_KEYS = _words("""
    sort sortby sort_by sort-by sorting sortorder sort_order order orderby order_by orderway dir direction srule
    product_list_order product_list_dir product_list_mode product_list_limit limit per_page perpage pagesize page_size
    resultsperpage display layout sortierung tri orden ordenar ordina sortowanie
""")
FILTER_KEYS = _words("""
    color colour size brand brands manufacturer vendor price min_price max_price price_min price_max minprice maxprice
    rating stock in_stock instock availability material view mode f
    farbe groesse marke hersteller preis couleur taille marque prix marca precio talla colore prezzo kleur merk
""")
FILTER_PREFIXES = ("filter", "facet", "refine", "prefn", "prefv", "attr", "f_", "f[", "pf_")
PAGE_WORDS = _words("page paged pg pagenum pagenumber pageno currentpage seite pagina strona sayfa sida side")
PAGE_KEYS = PAGE_WORDS | _words("p offset start")
# In a shop that is one script, these say what kind of page it is to draw.
ROUTE_KEYS = _words("route controller main_page dispatch cl action act do module option view")

SEARCH_FIELDS = _words("q s k query search keyword keywords term text searchterm search_query searchparam ssearch")
SEARCH_WORDS = (
    *("search", "find", "such", "recherch", "busca", "búsq", "busq", "cerca", "pesquis", "zoek", "szuk", "hled"),
    *("sök", "søg", "søk", "haku", "arama", "поиск", "検索", "搜索", "검색"),
)

LANGUAGE_FOLDERS = _words("""
    ar at au be bg br ca ch cn cs cz da de dk el en es et eu fi fr gb gr he hr hu ie it ja jp ko kr lt lv mx nb nl no nz
    pl pt ro ru se sk sl sv th tr tw ua uk us vi zh
""")
FILE_ENDINGS = _words("""
    7z apk avi avif bmp css csv dmg doc docx epub exe flac gif gz ico ics iso jpeg jpg js json m4a mov mp3 mp4 ogg pdf
    png ppt pptx rar rss atom svg tar tif tiff txt wav webm webp woff woff2 xls xlsx xml zip
""")
