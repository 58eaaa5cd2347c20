"""Each Content-Encoding, with a function that compresses for it."""

import gzip
import sys
import zlib

import brotli
import pytest

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

CODINGS = [
    pytest.param("gzip", gzip.compress, id="gzip"),
    pytest.param("deflate", zlib.compress, id="deflate"),
    pytest.param("deflate", lambda body: zlib.compress(body, wbits=-15), id="raw deflate"),
    pytest.param("br", lambda body: brotli.compress(body, quality=4), id="br"),
    pytest.param("zstd", zstd.compress, id="zstd"),
]
