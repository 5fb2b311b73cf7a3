global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yaml]

scrape_configs:
  - job_name: nativelike
    dns_sd_configs:
      - {names: [workers], type: A, port: 9464, refresh_interval: 15s}

# Alerts show at /alerts. To be told of them, name an Alertmanager:
# alerting: {alertmanagers: [{static_configs: [{targets: ["alertmanager:9093"]}]}]}
