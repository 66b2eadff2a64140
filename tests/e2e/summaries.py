"""Reading a profile's summary tables, and the corpus's figures to compare them with."""

import json

from support import CORPUS


def summaries(case, *inputs):
    """{table: {row: {column: value}}}"""
    info = case.view("-info", *inputs)
    return {table["name"]: rows_of(table) for table in info["summaries"]}


def rows_of(table):
    names = [column["name"] for column in table["columns"]]
    return {row["key"]: {name: row[name] for name in names} for row in table["rows"]}


def first_column(rows):
    return {key: next(iter(cells.values())) for key, cells in rows.items()}


def corpus_facts(folder):
    """Each file of the corpus folder, with the figures that are expected of it."""
    facts = json.loads((CORPUS / folder / "facts.json").read_text(encoding="utf-8"))
    return [(CORPUS / folder / name, figures) for name, figures in facts.items()]
