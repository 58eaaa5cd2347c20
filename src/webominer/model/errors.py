"""The root of the exception tree. Every message is one sentence that names the cause and the cure."""


class WebOMinerError(Exception):
    """Anything that a user can cause or put right."""


class UsageError(WebOMinerError):
    """Arguments that cannot work, whatever the data."""


class FieldError(UsageError):
    """A value that cannot work, with the name of the field that holds it, so that a form can mark it."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


class NotFoundError(UsageError):
    """An id or name that the warehouse does not know. The dashboard words its own cure for each `kind`."""

    def __init__(self, kind: str, key: object, cure: str) -> None:
        super().__init__(f"There is no {kind} {key}; {cure}.")
        self.kind, self.key = kind, key


class InputError(WebOMinerError):
    """A page or file that cannot be read as what it should be."""


class MissingExtraError(WebOMinerError):
    """A feature whose optional dependency is not installed."""

    @classmethod
    def of(cls, feature: str, extra: str) -> "MissingExtraError":
        return cls(f'{feature} needs the {extra} extra: in the WebOMiner folder, run pip install ".[{extra}]".')
