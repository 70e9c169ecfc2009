"""What holds for several commands."""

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
