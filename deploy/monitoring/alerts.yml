# Alerts for one arena. After a change: promtool test rules alerts_test.yml
#
# Every process reports the metrics of the whole arena, so those take `max`. The ones that each
# process counts for itself take `sum`.
groups:
  - name: fliplog-availability
    rules:
      - alert: FliplogAbsent
        expr: absent(fliplog_ready)
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No Fliplog process answers Prometheus
          description: The other alerts are blind. Check the processes and the scrape targets.

      # A target is Fliplog's if it has reported fliplog_ready, whatever its job is called.
      - alert: FliplogProcessDown
        expr: up == 0 and on (job, instance) last_over_time(fliplog_ready[1d])
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer"
          description: Read its log, and start it again.

      - alert: FliplogProcessNotReady
        expr: fliplog_ready == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is not ready"
          description: Its /readyz says what it waits for.

      - alert: FliplogPlayStopped
        expr: max by (code) (fliplog_problem{code=~".+_(down|unavailable)|log_rolled_back"})
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Some or all play has stopped: {{ $labels.code }}"
          description: "`fliplog status` gives the cause and what to do."

      - alert: FliplogProblem
        expr: |
          max by (code) (fliplog_problem{code!~".+_(down|unavailable)|log_rolled_back|streams_left_out"})
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The arena has a problem: {{ $labels.code }}"
          description: "`fliplog status` gives the cause and what to do."

      - alert: FliplogStreamsLeftOut
        expr: max(fliplog_left_out_streams) > 0
        labels: {severity: critical}
        annotations:
          summary: The projector left out a stream, so lists, ratings or turns are missing
          description: The projector's log has the cause. Run `fliplog rebuild`.

      # Connections may take three quarters of the limit. From there on, idle ones are shed.
      - alert: FliplogOpenFilesHigh
        expr: process_open_fds / process_max_fds > 0.6 and on (job, instance) fliplog_ready
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} uses {{ $value | humanizePercentage }} of its open files"
          description: Raise its limit, or add gateways.

  - name: fliplog-play
    rules:
      # Outages too short for FliplogPlayStopped still add up.
      - alert: FliplogClocksOftenStopped
        expr: max by (players) (increase(fliplog_credited_seconds_total[15m])) > 60
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "Over a minute was credited to {{ $labels.players }} in 15 minutes"
          description: fliplog_outage_seconds_total says which service was stopped or behind.

      - alert: FliplogManyTimeouts
        expr: |
          sum(max by (origin) (
            increase(fliplog_matches_ended_total{origin!="import", reason="timeout"}[15m])
          )) > clamp_min(0.25 * sum(max by (origin, reason) (
            increase(fliplog_matches_ended_total{origin!="import"}[15m])
          )), 10)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Over a quarter of the matches are lost on time
          description: "`fliplog match show` explains each. Check the players' way to the arena."

      - alert: FliplogCommandsSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(fliplog_command_seconds_bucket[5m]))) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over 1% of the commands wait more than a second for their receipt
          description: Check the database's load, or run more command services.

      - alert: FliplogCommandsFailing
        expr: sum(increase(fliplog_commands_total{code="internal"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A command was rejected because of a bug in Fliplog
          description: The command service's log has it, as "command failed".

      - alert: FliplogHttpErrors
        expr: |
          sum(rate(fliplog_http_seconds_count{status=~"5.."}[5m]))
            / sum(rate(fliplog_http_seconds_count[5m])) > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Over 5% of the HTTP requests get a server error
          description: Run `fliplog status`, and read the gateway's log.

  - name: fliplog-storage
    rules:
      # Events wait, and the number that the tree has taken in is what it was.
      - alert: FliplogTreeStalled
        expr: |
          max(fliplog_tree_lag_events) > 0
            and max(fliplog_events_total - fliplog_tree_lag_events)
              == max(fliplog_events_total offset 5m - fliplog_tree_lag_events offset 5m)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The results tree has stopped growing, so new results have no proof
          description: The projector's /readyz has the cause, under "growing the tree".

      - alert: FliplogDatabaseGrowingFast
        expr: max(fliplog_database_bytes) - max(fliplog_database_bytes offset 1h) > 2 ^ 30
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The database grew by {{ $value | humanize1024 }}B in an hour"
          description: Check the free disk space. fliplog_table_bytes says which table grows.
