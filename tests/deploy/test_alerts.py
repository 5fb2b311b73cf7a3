import re

import yaml

from tests.deploy.chart import CHART, ROOT, tool

CASES = ROOT / "deploy/alerts.test.yaml"


def test_alerts_fire_when_they_should_and_only_then():
    assert "SUCCESS" in tool("promtool", "test", "rules", CASES).stdout


def test_every_alert_is_tested_says_what_to_do_and_keeps_to_its_own_install():
    (group,) = yaml.safe_load((CHART / "files/alerts.yaml").read_text())["groups"]
    assert {rule["alert"] for rule in group["rules"]} == set(re.findall(r'alertname="(\w+)"', CASES.read_text()))
    for rule in group["rules"]:
        assert rule["annotations"]["summary"] and rule["annotations"]["action"]
        assert not re.search(r'\b(nativelike_\w+|up)\b(?!{job="nativelike")', rule["expr"])
