apiVersion: 1
providers:
  - {name: nativelike, type: file, options: {path: /etc/dashboards}}
