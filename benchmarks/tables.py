"""Printing Markdown tables."""


def row(*cells):
    def shown(cell):
        if isinstance(cell, float):
            return f"{cell:,.0f}" if cell >= 100 else f"{cell:.3g}"
        return f"{cell:,}" if isinstance(cell, int) else cell or ""

    print("|", " | ".join(map(shown, cells)), "|", flush=True)


def head(*names):
    print()
    row(*names)
    row(*["---"] * len(names))
