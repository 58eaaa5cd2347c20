"""Wrappers: learned from pages or examples, applied, verified, and repaired when a site changes."""

from webominer.wrappers.applying import apply
from webominer.wrappers.learning import learn
from webominer.wrappers.wrapper import Wrapper, WrapperError

__all__ = ["Wrapper", "WrapperError", "apply", "learn"]
