"""The table of notions in the docs. `python -m chalkcheck.report.notions` prints it."""

from chalkcheck.notions.registry import NOTIONS


def table() -> str:
    rows = [("Notion", "Meaning", "This is established", "given"), ("---",) * 4]
    for notion in NOTIONS:
        claim, *given = (f"`{each}`" for each in notion.example)
        rows.append((notion.name, notion.summary, claim, ", ".join(given)))
    return "".join("| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |\n" for row in rows)


if __name__ == "__main__":
    print(table(), end="")
