"""How a part, which is a process of its own, hands its figures to the table."""

MARK = "| "


def show(check: str, result: str) -> None:
    print(f"{MARK}{check} | {result} |", flush=True)
