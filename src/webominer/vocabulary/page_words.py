"""What pages write around their content. The notation is that of `price_labels`."""

NEXT = """
next, next page, next #, older, older posts, older entries, older articles, more results, load more, show more,
view more, see more products, continued, weiter, nächste*, vor, vorwärts, ältere*, mehr laden, mehr anzeigen,
suivant*, page suivante, plus anciens, voir plus, siguiente*, próxim*, proxim*, seguinte, ver más, ver mais,
cargar más, carregar mais, successiv*, avanti, prossim*, volgende, ouder*, następn*, dalej, další, ďalší, ďalej,
nasledujúc*, následující, naslednj*, sljedeć*, sledeć*, nästa, næste, neste, seuraava*, következő, următo*, urmato*,
înainte, след*, далее, дальше, вперед, вперёд, показать еще, показать ещё, наступн*, далі, напред, επόμεν*, sonraki,
ileri, tiếp, sau, trang sau, berikutnya, selanjutnya, seterusnya, järgmine, nākam*, kitas, ถัดไป, अगला, आगे, পরবর্তী,
التالي, التالى, بعدی, הבא, 次, 下一页, 下一頁, 下页, 下頁, 后一页, 다음
"""
PREVIOUS = """
prev, previous, back, newer, first, last, zurück, vorherige*, erste*, letzte*, précédent*, dernière, première,
anterior, última, último, primera, precedente, ultima, vorige, laatste, poprzedni*, ostatni*, předchozí, poslední,
föregående, forrige, edellinen, előző, пред, предыдущ*, назад, последн*, в конец, в начало, önceki, son, trước,
السابق, הקודם, 前, 上一页, 上一頁, 末页, 尾页, 最後, 이전
"""
# With these, "next" leads to something other than the rest of a list.
NOT_A_PAGE = """
post, article, story, product, item, image, photo, slide, video, topic, thread, month, week, day, year, step, chapter,
lesson, generation, gen, level, delivery
"""
NEXT_ARROWS = frozenset((">", "›", "»", "→", "▶", "►", "▸", "❯", "⟩", "〉", "＞", ">>", "->", "⇒", "➔", "➜"))
PAGE_WORD = "page, seite, página, pagina, strona, strana, страница, sayfa, trang, go to page"
PAGE_PARAMETERS = r"p|pg|pn|page[\w\[\]]*|\w*page|pagina|seite|strona|sayfa|pi"
OFFSET_PARAMETERS = r"start|offset|from|skip|limitstart|begin\w*|nao|no"

CHALLENGE = """
captcha, verify you are human, verify that you are human, verifying you are human, are you a robot, are you a human,
not a robot, robot or human, robot check, checking your browser, checking if the site connection, just a moment,
attention required, access denied, access to this page has been denied, unusual traffic, automated access,
pardon our interruption, press & hold, press and hold, request unsuccessful, you have been blocked, request blocked,
security check, enable javascript and cookies to continue, enter the characters you see, kein roboter,
zugriff verweigert, pas un robot, accès refusé, eres un robot, acceso denegado, вы не робот, доступ ограничен,
人机验证, 安全验证, ロボットではありません
"""
CHALLENGE_MARKUP = (
    "cf-chl",
    "cf_chl_opt",
    "captcha-delivery",
    "px-captcha",
    "_Incapsula_Resource",
    "awswaf",
    "sec-cpt",
)
NEEDS_SCRIPT = "javascript, loading, wird geladen, chargement, cargando, carregando, caricamento, загрузка, 加载中"
APP_ROOTS = "#root, #app, #__next, #__nuxt, #___gatsby, #svelte, #q-app, app-root, [ng-app], [data-reactroot]"
# Fragments of the ids of elements that scripts fill: with a page's content, or with something beside it.
CONTENT_MARKUP = r"app|root|main|content|produ[ck]t|result|list|grid|catalog|item|shop|store|collection|hits"
FURNITURE_MARKUP = (
    r"alert|toast|modal|dialog|popup|cookie|consent|chat|message|error|cart|basket|suggest|overlay|fb-|map"
)

AD_LABELS = """
ad, ads, advert, advertisement, advertising, sponsored, sponsored link, sponsored links, anzeige, werbung, publicité,
publicidad, publicidade, pubblicità, advertentie, reklama, реклама, 広告, 广告, 광고
"""
AD_STEMS = ("ad", "spons", "werbung", "reklama")  # every match of AD_MARKUP holds one
AD_MARKUP = (
    r"(?<![a-z0-9])(?:ads?|advert[a-z]*|adsbygoogle|adsense|adslot|adunit|adbox|adbanner|gpt-ad|sponsors?|"
    r"sponsored|werbung|publicidad|reklama)(?![a-z0-9])"
)
AD_ADDRESS = r"//ads?\d?\.|/(?:ads?|adclick|adserver|adverts?)[/?.]"
BREADCRUMB_MARKUP = ("crumb", "ariane")
