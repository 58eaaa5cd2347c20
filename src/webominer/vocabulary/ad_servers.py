"""Hosts that serve nothing but advertisements and the pixels that count them."""

_NETWORKS = """
    2mdn.net 33across.com 3lift.com adblade.com adbutler.com adcash.com adform.net adition.com adnxs.com adocean.pl
    adriver.ru adroll.com adsafeprotected.com adsrvr.org adsterra.com adtech.de adtechus.com adthrive.com
    advertising.com adzerk.net amazon-adsystem.com atdmt.com bidswitch.net bidvertiser.com buysellads.com
    buysellads.net carbonads.com carbonads.net casalemedia.com chitika.net contextweb.com criteo.com criteo.net
    doubleclick.net doubleverify.com ethicalads.io exoclick.com ezoic.net fastclick.net flashtalking.com
    googleadservices.com googlesyndication.com googletagservices.com gumgum.com indexww.com infolinks.com lijit.com
    media.net mediaplex.com moatads.com openx.net popads.net propellerads.com pubmatic.com rubiconproject.com
    serving-sys.com servedbyadbutler.com sharethrough.com smartadserver.com spotxchange.com teads.tv
    tribalfusion.com undertone.com yieldlab.net yieldmanager.com yieldmo.com zedo.com
"""
_RECOMMENDATION_WIDGETS = (
    "content.ad dianomi.com mgid.com outbrain.com plista.com revcontent.com taboola.com zergnet.com"
)

# Registrable hosts: each stands for its subdomains too.
AD_SERVERS: frozenset[str] = frozenset(f"{_NETWORKS} {_RECOMMENDATION_WIDGETS}".split())
