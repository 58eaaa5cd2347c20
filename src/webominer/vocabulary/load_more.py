"""How the label of a button that lengthens a list begins, as patterns that Python and JavaScript read alike."""

LOAD_MORE = [
    r"(load|show|view|see)( \d+)? (more|next)",
    r"more( (products|results|items)|\W*$)",
    r"(\d+ )?(mehr|weitere)( \S+)? (laden|anzeigen|zeigen)",
    r"(voir|afficher|charger) (plus|davantage|la suite|(les )?\d+ \S+ (suivants|de plus))",
    r"plus de (produits|résultats)",
    r"(ver|mostrar|cargar|carregar)( \d+)?( productos| produtos)? (más|mais)",
    r"(mostra|carica|vedi) (altr|di più)",
    r"(meer (\S+ )?(laden|tonen|weergeven)|(toon|laad) meer)",
    r"(visa|ladda|vis|last|indlæs) (fler|mer)",
    r"(näytä|lataa) lisää",
    r"(pokaż|załaduj|wczytaj) więcej",
    r"(načíst|zobrazit|načítať|zobraziť)( \d+)? (další|více|ďalš|viac)",
    r"(több|további) termék",
    r"(încarcă|vezi|arată) mai mult",
    r"daha fazla",
    r"(показать|загрузить|показати) (ещё|еще|больше|ще|більше)",
    r"(muat|tampilkan) lebih",
    r"xem thêm",
    r"عرض المزيد|تحميل المزيد",
    r"もっと見る|さらに表示|加载更多|載入更多|查看更多|더 ?보기",
]
# With these, such a button lengthens something else. The notation is that of `price_labels`.
NOT_MORE_OF_A_LIST = """
review*, comment*, filter*, brand*, categor*, colo*, size*, photo*, image*, detail*, info*, question*, about, from,
bewertung*, kommentar*, avis, filtre*, opinion*, reseña*, filtro*, recension*, отзыв*
"""
