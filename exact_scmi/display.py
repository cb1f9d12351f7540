"""The notebook hook. It imports its view lazily, which is the one exception to the layers."""


class Displayed:
    """Gives a result its table in a notebook."""

    __slots__ = ()

    def _repr_html_(self) -> str | None:
        from exact_scmi.views.notebook import html

        return html(self)
