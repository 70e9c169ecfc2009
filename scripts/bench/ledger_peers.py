"""What an analyst would write in place of Inkledger: `python ledger_peers.py PEER LEDGER [MORE]`.

Each peer imports its own libraries, so that it is timed as a whole process.
"""

import sys

TEXT = ["Fund Name", "Vendor Name", "Description"]


def pandas_compare(ledger: str, model: str) -> None:
    """One label for each different text, from a model that was fitted beforehand."""
    import joblib
    import pandas as pd

    lines = pd.read_csv(ledger, dtype=dict.fromkeys(TEXT, str))
    text = lines[TEXT[0]].str.cat(lines[TEXT[1:]], sep=" ", na_rep="")
    codes, wordings = pd.factorize(text)
    lines["class"] = joblib.load(model).predict(wordings)[codes]
    lines.groupby(["School", "class"])["Amount"].sum().to_csv(sys.stdout)


def polars_sums(ledger: str) -> None:
    """No labels: the least that reading and adding up can cost."""
    import polars as pl

    lines = pl.read_csv(ledger, infer_schema=False)
    sums = lines.group_by("School", *TEXT).agg(pl.col("Amount").cast(pl.Float64).sum())
    print(len(sums))


def polars_copy(classified: str, copy: str) -> None:
    import polars as pl

    pl.read_csv(classified, infer_schema=False).write_csv(copy)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
