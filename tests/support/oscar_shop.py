"""A real django-oscar shop with its stock templates, as a program of its own so that Django stays out of the tests.

It prints its address. Then each line of JSON on standard input replaces its stock, and is answered with a line. The
stock is `{name: [price, units]}`, or for an item with variants `{name: {variant: [price, units]}}`.
"""

import json
import sys
import threading
from decimal import Decimal
from pathlib import Path
from wsgiref.simple_server import WSGIRequestHandler, make_server

import django
import oscar
import oscar.defaults
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.urls import include, path

WHOOSH = "haystack.backends.whoosh_backend.WhooshEngine"
urlpatterns = []


class NoThumbnails:
    def generate_thumbnail(self, source, **options):
        return {"url": "/media/missing.jpg"}


class Quiet(WSGIRequestHandler):
    def log_message(self, *_):
        pass


def configure(folder):
    processors = ["django.template.context_processors.request", "django.contrib.auth.context_processors.auth"]
    processors += ["oscar.apps.search.context_processors.search_form", "oscar.core.context_processors.metadata"]
    own = {
        "SECRET_KEY": "for a test",
        "ALLOWED_HOSTS": ["127.0.0.1"],
        "ROOT_URLCONF": __name__,
        "SITE_ID": 1,
        "STATIC_URL": "/static/",
        "MEDIA_ROOT": folder,
        "INSTALLED_APPS": [app for app in oscar.INSTALLED_APPS if "thumbnail" not in app],
        "DATABASES": {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": Path(folder, "oscar.db")}},
        "MIDDLEWARE": [
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            "oscar.apps.basket.middleware.BasketMiddleware",
        ],
        "TEMPLATES": [
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "APP_DIRS": True,
                "OPTIONS": {"context_processors": processors},
            }
        ],
        "HAYSTACK_CONNECTIONS": {"default": {"ENGINE": WHOOSH, "PATH": f"{folder}/index"}},
        "OSCAR_THUMBNAILER": f"{__name__}.NoThumbnails",
        "OSCAR_DEFAULT_CURRENCY": "EUR",
    }
    settings.configure(**{name: value for name, value in vars(oscar.defaults).items() if name.isupper()} | own)
    django.setup()
    settings.MIGRATION_MODULES = dict.fromkeys(app.label for app in apps.get_app_configs())  # far quicker without
    call_command("migrate", run_syncdb=True, verbosity=0)
    urlpatterns.append(path("i18n/", include("django.conf.urls.i18n")))
    urlpatterns.append(path("", include(apps.get_app_config("oscar").urls[0])))


def put_in_stock(stock):
    products = apps.get_model("catalogue", "Product").objects
    kind, _ = apps.get_model("catalogue", "ProductClass").objects.get_or_create(name="Goods")
    partner, _ = apps.get_model("partner", "Partner").objects.get_or_create(name="Depot")
    kept = []

    def product(title, terms=None, **fields):
        made, _ = products.get_or_create(title=title, **fields)
        kept.append(made.pk)
        if terms:
            record = {"partner_sku": f"P{made.pk}", "price": Decimal(terms[0]), "num_in_stock": terms[1]}
            made.stockrecords.update_or_create(partner=partner, defaults=record)
        return made

    for name, terms in stock.items():
        if isinstance(terms, dict):
            parent = product(name, structure="parent", product_class=kind)
            for variant, its_terms in terms.items():
                product(f"{name} {variant}", its_terms, structure="child", parent=parent)
        else:
            product(name, terms, product_class=kind)
    products.exclude(pk__in=kept).delete()
    call_command("rebuild_index", interactive=False, verbosity=0)  # the lists are drawn from it


if __name__ == "__main__":
    configure(sys.argv[1])
    server = make_server("127.0.0.1", 0, get_wsgi_application(), handler_class=Quiet)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(f"http://127.0.0.1:{server.server_port}/", flush=True)
    for line in sys.stdin:
        put_in_stock(json.loads(line))
        print("stocked", flush=True)
