# promtool test rules deploy/alerts.test.yaml
# Each test lists every alert that is firing, so one that fires when it should not fails it too.
rule_files: [../helm/files/alerts.yaml]
evaluation_interval: 1m

tests:
  - name: a healthy install, with brief troubles and a restart
    interval: 1m
    input_series:
      - &scorer {series: 'nativelike_model_info{job="nativelike"}', values: 1x60}
      - &bot {series: 'nativelike_bot_active{job="nativelike"}', values: 1x60}
      - {series: 'up{job="nativelike", instance="a"}', values: 1x20 0 0 1x40}
      - {series: 'up{job="other", instance="b"}', values: 0x60}
      - {series: 'nativelike_backlog{job="nativelike"}', values: 3x60}
      - {series: 'nativelike_scored_total{job="nativelike", outcome="stored"}', values: 0+100x20 0+100x40}
      - {series: 'nativelike_scored_total{job="nativelike", outcome="expired"}', values: 0x60}
      - {series: 'nativelike_latency_seconds_bucket{job="nativelike", le="1"}', values: 0+99x60}
      - {series: 'nativelike_latency_seconds_bucket{job="nativelike", le="300"}', values: 0+100x60}
      - {series: 'nativelike_latency_seconds_bucket{job="nativelike", le="+Inf"}', values: 0+100x60}
      - {series: 'nativelike_outage_retries_total{job="nativelike", service="redis"}', values: 0x20 5x40}
      - {series: 'nativelike_outage_retries_total{job="nativelike", service="reddit"}', values: 0x20 1+1x3 4x40}
      - {series: 'nativelike_queue_full_seconds_total{job="nativelike", source="kafka"}', values: 0+6x60}
      - {series: 'nativelike_source_gaps_total{job="nativelike", source="reddit"}', values: 0x20 stale _x2 0x40}
      - {series: 'nativelike_source_gaps_total{job="nativelike", source="file"}', values: 0x5 stale}
      - {series: 'nativelike_source_lag_seconds{job="nativelike", source="reddit"}', values: 3600x5 4x60}
      - {series: 'nativelike_dead_letters_waiting{job="nativelike"}', values: 0x60}
      - {series: 'nativelike_model_fell_back{job="nativelike"}', values: 0x60}
      - {series: 'nativelike_bot_alerts_total{job="nativelike", cause="access"}', values: 0x60}
      - {series: 'nativelike_outlet_retrying{job="nativelike", outlet="webhook"}', values: 0x20 2x5 0x40}
      - {series: 'nativelike_http_requests_total{job="nativelike", status="200"}', values: 0+100x60}
      - {series: 'nativelike_http_requests_total{job="nativelike", status="503"}', values: 0+1x60}
    promql_expr_test:
      - &quiet {expr: 'max_over_time(ALERTS{alertstate="firing"}[1h])', eval_time: 1h, exp_samples: []}

  - name: an idle install
    interval: 1m
    input_series:
      - *scorer
      - *bot
      - {series: 'nativelike_backlog{job="nativelike"}', values: 0x60}
      - {series: 'nativelike_scored_total{job="nativelike", outcome="stored"}', values: 7x60}
      - {series: 'nativelike_latency_seconds_bucket{job="nativelike", le="1"}', values: 7x60}
      - {series: 'nativelike_latency_seconds_bucket{job="nativelike", le="+Inf"}', values: 7x60}
    promql_expr_test: [*quiet]

  - name: processes die
    interval: 1m
    input_series:
      - {series: 'nativelike_model_info{job="nativelike"}', values: 1x5 stale}
      - {series: 'nativelike_model_info{job="other"}', values: 1x60}
      - {series: 'nativelike_bot_active{job="nativelike"}', values: 1x5 stale}
      - {series: 'nativelike_source_gaps_total{job="nativelike", source="reddit"}', values: 0x5 stale}
      - {series: 'nativelike_source_gaps_total{job="nativelike", source="slack"}', values: 0x60}
      - {series: 'up{job="nativelike", instance="a"}', values: 1x5 0x55}
    promql_expr_test:
      - expr: &firing count without (alertstate, severity, job) (ALERTS{alertstate="firing", job="nativelike"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="NativelikeNoScorer"}', value: 1}
          - {labels: '{alertname="NativelikeNoBot"}', value: 1}
          - {labels: '{alertname="NativelikeProcessDown", instance="a"}', value: 1}
          - {labels: '{alertname="NativelikeSourceStopped", source="reddit"}', value: 1}
    alert_rule_test:
      - alertname: NativelikeSourceStopped
        eval_time: 20m
        exp_alerts:
          - exp_labels: {job: nativelike, source: reddit, severity: warning}
            exp_annotations:
              summary: The worker that read reddit has gone
              action: Read its log. If you removed it, this clears in six hours.

  - name: Redis is away
    interval: 1m
    input_series:
      - *scorer
      - *bot
      - {series: 'nativelike_outage_retries_total{job="nativelike", service="redis"}', values: 0+15x60}
      - {series: 'nativelike_backlog{job="nativelike"}', values: 40x60}
      - {series: 'nativelike_scored_total{job="nativelike", outcome="stored"}', values: 900x60}
      - {series: 'nativelike_http_requests_total{job="nativelike", status="200"}', values: 0+10x60}
      - {series: 'nativelike_http_requests_total{job="nativelike", status="503"}', values: 0+10x60}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="NativelikeRedisUnusable"}', value: 1}
          - {labels: '{alertname="NativelikeScoringStalled"}', value: 1}
          - {labels: '{alertname="NativelikeServerErrors"}', value: 1}

  - name: too few workers
    interval: 1m
    input_series:
      - *scorer
      - *bot
      - {series: 'nativelike_model_fell_back{job="nativelike", instance="a"}', values: 1x60}
      - {series: 'nativelike_latency_seconds_bucket{job="nativelike", le="60"}', values: 0+10x60}
      - {series: 'nativelike_latency_seconds_bucket{job="nativelike", le="300"}', values: 0+100x60}
      - {series: 'nativelike_latency_seconds_bucket{job="nativelike", le="+Inf"}', values: 0+100x60}
      - {series: 'nativelike_queue_full_seconds_total{job="nativelike", source="reddit"}', values: 0+55x60}
      - {series: 'nativelike_source_lag_seconds{job="nativelike", source="reddit"}', values: 700+30x60}
      - {series: 'nativelike_source_gaps_total{job="nativelike", source="reddit"}', values: 0x15 1x45}
      - {series: 'nativelike_scored_total{job="nativelike", outcome="expired"}', values: 0x15 3x45}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="NativelikeSlowPath", instance="a"}', value: 1}
          - {labels: '{alertname="NativelikeFallingBehind"}', value: 1}
          - {labels: '{alertname="NativelikeQueueFull", source="reddit"}', value: 1}
          - {labels: '{alertname="NativelikeSourceLate", source="reddit"}', value: 1}
          - {labels: '{alertname="NativelikeCommentsMissed", source="reddit"}', value: 1}
          - {labels: '{alertname="NativelikeCommentsExpired"}', value: 1}

  - name: trouble outside
    interval: 1m
    input_series:
      - *scorer
      - *bot
      - {series: 'nativelike_outage_retries_total{job="nativelike", service="discord"}', values: 0+1x60}
      - {series: 'nativelike_dead_letters_waiting{job="nativelike", instance="a"}', values: 2x60}
      - {series: 'nativelike_dead_letters_waiting{job="nativelike", instance="b"}', values: 2x60}
      - {series: 'nativelike_bot_alerts_total{job="nativelike", cause="access"}', values: 0x15 1x45}
      - {series: 'nativelike_bot_alerts_total{job="nativelike", cause="hidden"}', values: 0x15 1x45}
      - {series: 'nativelike_outlet_retrying{job="nativelike", outlet="webhook"}', values: 9x60}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="NativelikeSourceUnreachable", service="discord"}', value: 1}
          - {labels: '{alertname="NativelikeDeadLetters"}', value: 1}
          - {labels: '{alertname="NativelikeBotLockedOut"}', value: 1}
          - {labels: '{alertname="NativelikePostsHidden"}', value: 1}
          - {labels: '{alertname="NativelikeOutletFailing", outlet="webhook"}', value: 1}
