import subprocess
import sys

from nativelike.workers.settings import Settings
from tests.deploy.chart import ROOT


def test_the_page_and_the_charts_list_are_current():
    done = subprocess.run([sys.executable, ROOT / "scripts/document-settings", "--check"], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    page = (ROOT / "docs/settings.md").read_text("utf-8")
    assert all(f"| `{name}` |" in page for name in Settings.model_fields)
