"""What holds for several commands."""

import json
import subprocess
import sys

from tests.servers import wait_until


def test_sigterm_while_writing_leaves_no_file(budget_model, tmp_path):
    ledger = tmp_path / "ledger.csv"
    ledger.write_text("Account,Amount\n" + "Textbooks,120.50\nElectricity,80.25\n" * 40_000)
    command = [sys.executable, "-m", "inkledger", "classify", ledger, "-o", tmp_path / "out.xlsx"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        wait_until(lambda: any(tmp_path.glob(".partial-*")))
        process.terminate()
    assert process.returncode == 143
    assert list(tmp_path.iterdir()) == [ledger]


def test_own_labels_are_learnt_from_revenue_lines_too(cli, tmp_path):
    lines = "Property tax,Revenue,900.00\nState aid,Revenue,500.00\nTextbooks,Expense,120.50\n"
    (tmp_path / "both.csv").write_text("Account,Type,Amount\n" + lines)
    cli("train", "budget", tmp_path / "both.csv", "--labels", "Type", "--models", tmp_path)
    (manifest,) = tmp_path.glob("budget/*/manifest.json")
    assert json.loads(manifest.read_text())["training_data"]["size"] == 3
