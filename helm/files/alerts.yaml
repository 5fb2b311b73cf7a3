# For Compose and the chart, which puts its own job in each selector. Tested by deploy/alerts.test.yaml.
groups:
  - name: nativelike
    rules:
      - alert: NativelikeNoScorer
        expr: absent(nativelike_model_info{job="nativelike"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No scoring worker has loaded the model
          action: Read the scoring worker's log. It may lack memory, a GPU or Redis.

      - alert: NativelikeNoBot
        expr: absent(nativelike_bot_active{job="nativelike"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No bot is running, so nothing is posted or taken down
          action: Read the bot's log, and run `nativelike doctor`.

      - alert: NativelikeProcessDown
        expr: up{job="nativelike"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer"
          action: Read its log. If it is running, see that Prometheus may reach port 9464.

      - alert: NativelikeRedisUnusable
        expr: sum by (job) (increase(nativelike_outage_retries_total{job="nativelike", service="redis"}[2m])) > 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: Redis is down, or its memory or disk is full
          action: Run `nativelike doctor`. Start Redis, or give it room; the workers carry on by themselves.

      - alert: NativelikeScoringStalled
        expr: |
          max by (job) (nativelike_backlog{job="nativelike"}) > 0
          and sum by (job) (increase(nativelike_scored_total{job="nativelike"}[5m])) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Comments are queued, and none is being scored
          action: Read the scoring workers' logs, and restart them. Nothing queued is lost.

      - alert: NativelikeFallingBehind
        expr: histogram_quantile(0.95, sum by (job, le) (rate(nativelike_latency_seconds_bucket{job="nativelike"}[5m]))) > 60
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Comments wait more than a minute for their results
          action: Add scoring workers, or raise the autoscaler's limit.

      - alert: NativelikeQueueFull
        expr: sum by (job, source) (rate(nativelike_queue_full_seconds_total{job="nativelike"}[5m])) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The queue is full, and {{ $labels.source }} is waiting for room
          action: Add scoring workers, before the source drops what has not been read.

      - alert: NativelikeSourceUnreachable
        expr: sum by (job, service) (increase(nativelike_outage_retries_total{job="nativelike", service!="redis"}[3m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.service }} cannot be read"
          action: Run `nativelike doctor`, which checks the credentials, and see the platform's status page.

      # Every source has this series for as long as it runs.
      - alert: NativelikeSourceStopped
        expr: |
          count by (job, source) (max_over_time(nativelike_source_gaps_total{job="nativelike", source!="file"}[6h]))
          unless count by (job, source) (nativelike_source_gaps_total{job="nativelike"})
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The worker that read {{ $labels.source }} has gone
          action: Read its log. If you removed it, this clears in six hours.

      - alert: NativelikeSourceLate
        expr: max by (job, source) (nativelike_source_lag_seconds{job="nativelike", source!="file"}) > 600
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Comments from {{ $labels.source }} are over ten minutes old when read
          action: After an outage, wait for it to catch up. Otherwise add Kafka readers, or read fewer communities.

      - alert: NativelikeCommentsMissed
        expr: sum by (job, source) (increase(nativelike_source_gaps_total{job="nativelike"}[30m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.source }} dropped comments before they were read"
          action: They cannot be recovered. See the source's log for why it fell so far behind.

      - alert: NativelikeCommentsExpired
        expr: sum by (job) (increase(nativelike_scored_total{job="nativelike", outcome="expired"}[30m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Comments expired in the queue
          action: Add scoring workers, or raise retention_hours.

      - alert: NativelikeDeadLetters
        expr: max by (job) (nativelike_dead_letters_waiting{job="nativelike"}) > 0
        for: 15m
        labels: {severity: info}
        annotations:
          summary: Some records could not be read or scored
          action: See why with `nativelike dead list`, then `nativelike dead replay`.

      - alert: NativelikeSlowPath
        expr: nativelike_model_fell_back{job="nativelike"} == 1
        for: 5m
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.instance }} is scoring on the slower, untuned path"
          action: Its flags are the same. The cause is in its log, at start-up.

      - alert: NativelikeBotLockedOut
        expr: sum by (job) (increase(nativelike_bot_alerts_total{job="nativelike", cause="access"}[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: The bot was refused access to a community
          action: The dashboard's log of posts says where. Check its permissions and credentials, and that it is not banned.

      - alert: NativelikePostsHidden
        expr: sum by (job) (increase(nativelike_bot_alerts_total{job="nativelike", cause="hidden"}[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: Readers cannot see a post of the bot's
          action: Ask the moderators. If none removed it, make the bot an approved user, so that the spam filter passes it.

      - alert: NativelikeOutletFailing
        expr: max by (job, outlet) (nativelike_outlet_retrying{job="nativelike"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.outlet }} is not accepting flags"
          action: The bot's log has the cause. Flags are retried until they expire.

      - alert: NativelikeServerErrors
        expr: |
          sum by (job) (rate(nativelike_http_requests_total{job="nativelike", status=~"5.."}[5m]))
          / sum by (job) (rate(nativelike_http_requests_total{job="nativelike"}[5m])) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The server fails more than 5% of requests
          action: For 503, check Redis, the queue and the scoring workers. For 500, read the server's log.
