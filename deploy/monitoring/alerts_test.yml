# promtool test rules alerts_test.yml
#
# Each alert is shown to fire, and to stay silent in a case that comes close.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: a process that goes away is noticed, and a target of some other program is not
    interval: 1m
    input_series:
      - series: fliplog_ready{job="pods", instance="a"}
        values: 1x4 stale
      - series: up{job="pods", instance="a"}
        values: 1x4 0x20
      - series: up{job="pods", instance="other"}
        values: 0x25
    alert_rule_test:
      - {eval_time: 4m, alertname: FliplogAbsent, exp_alerts: []}
      - {eval_time: 6m, alertname: FliplogProcessDown, exp_alerts: []}
      - eval_time: 7m
        alertname: FliplogAbsent
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No Fliplog process answers Prometheus
              description: The other alerts are blind. Check the processes and the scrape targets.
      - eval_time: 20m
        alertname: FliplogProcessDown
        exp_alerts:
          - exp_labels: {severity: warning, job: pods, instance: a}
            exp_annotations:
              summary: a does not answer
              description: Read its log, and start it again.

  - name: a process may take a minute to get ready
    interval: 1m
    input_series:
      - series: fliplog_ready{job="pods", instance="a"}
        values: 0 0 1 0 0 0
    alert_rule_test:
      - {eval_time: 2m, alertname: FliplogProcessNotReady, exp_alerts: []}
      - {eval_time: 4m, alertname: FliplogProcessNotReady, exp_alerts: []}
      - eval_time: 5m
        alertname: FliplogProcessNotReady
        exp_alerts:
          - exp_labels: {severity: warning, job: pods, instance: a}
            exp_annotations:
              summary: a is not ready
              description: Its /readyz says what it waits for.

  - name: each problem is one alert, however many processes report it
    interval: 1m
    input_series:
      - series: fliplog_problem{instance="a", code="command_down"}
        values: 1x15
      - series: fliplog_problem{instance="b", code="command_down"}
        values: 1x15
      - series: fliplog_problem{instance="a", code="kafka_unavailable"}
        values: 1x15
      - series: fliplog_problem{instance="a", code="log_rolled_back"}
        values: 1x15
      - series: fliplog_problem{instance="a", code="bot_down"}
        values: 1 stale
      - series: fliplog_problem{instance="a", code="clock_skew"}
        values: 1x15
    alert_rule_test:
      - {eval_time: 0m, alertname: FliplogPlayStopped, exp_alerts: []}
      - eval_time: 1m
        alertname: FliplogPlayStopped
        exp_alerts:
          - exp_labels: {severity: critical, code: command_down}
            exp_annotations:
              summary: "Some or all play has stopped: command_down"
              description: "`fliplog status` gives the cause and what to do."
          - exp_labels: {severity: critical, code: kafka_unavailable}
            exp_annotations:
              summary: "Some or all play has stopped: kafka_unavailable"
              description: "`fliplog status` gives the cause and what to do."
          - exp_labels: {severity: critical, code: log_rolled_back}
            exp_annotations:
              summary: "Some or all play has stopped: log_rolled_back"
              description: "`fliplog status` gives the cause and what to do."
      - {eval_time: 9m, alertname: FliplogProblem, exp_alerts: []}
      - eval_time: 10m
        alertname: FliplogProblem
        exp_alerts:
          - exp_labels: {severity: warning, code: clock_skew}
            exp_annotations:
              summary: "The arena has a problem: clock_skew"
              description: "`fliplog status` gives the cause and what to do."

  - name: a stream that is left out is an alert until it is repaired
    interval: 1m
    input_series:
      - series: fliplog_left_out_streams{instance="a"}
        values: 0 1 1 0
    alert_rule_test:
      - {eval_time: 0m, alertname: FliplogStreamsLeftOut, exp_alerts: []}
      - eval_time: 2m
        alertname: FliplogStreamsLeftOut
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: The projector left out a stream, so lists, ratings or turns are missing
              description: The projector's log has the cause. Run `fliplog rebuild`.
      - {eval_time: 3m, alertname: FliplogStreamsLeftOut, exp_alerts: []}

  - name: only Fliplog's open files count
    interval: 1m
    input_series:
      - series: fliplog_ready{job="pods", instance="a"}
        values: 1x20
      - series: process_open_fds{job="pods", instance="a"}
        values: 590x9 900x10
      - series: process_max_fds{job="pods", instance="a"}
        values: 1000x20
      - series: process_open_fds{job="pods", instance="other"}
        values: 999x20
      - series: process_max_fds{job="pods", instance="other"}
        values: 1000x20
    alert_rule_test:
      - {eval_time: 9m, alertname: FliplogOpenFilesHigh, exp_alerts: []}
      - eval_time: 15m
        alertname: FliplogOpenFilesHigh
        exp_alerts:
          - exp_labels: {severity: warning, job: pods, instance: a}
            exp_annotations:
              summary: a uses 90% of its open files
              description: Raise its limit, or add gateways.

  - name: short outages add up, but not across the processes that report them
    interval: 1m
    input_series:
      - series: fliplog_credited_seconds_total{instance="a", players="others"}
        values: 0+3x40
      - series: fliplog_credited_seconds_total{instance="b", players="others"}
        values: 0+3x40
      - series: fliplog_credited_seconds_total{instance="a", players="house_bots"}
        values: 0x20 10+10x20
    alert_rule_test:
      - {eval_time: 20m, alertname: FliplogClocksOftenStopped, exp_alerts: []}
      - eval_time: 40m
        alertname: FliplogClocksOftenStopped
        exp_alerts:
          - exp_labels: {severity: warning, players: house_bots}
            exp_annotations:
              summary: Over a minute was credited to house_bots in 15 minutes
              description: fliplog_outage_seconds_total says which service was stopped or behind.

  - name: time-outs count once they are a large share of the played matches
    interval: 1m
    input_series:
      - series: fliplog_matches_ended_total{instance="a", origin="seek", reason="timeout"}
        values: 0+2x60
      - series: fliplog_matches_ended_total{instance="a", origin="seek", reason="completed"}
        values: 0+10x30 301+1x29
      - series: fliplog_matches_ended_total{instance="a", origin="import", reason="timeout"}
        values: 0+100x30 3000x29
      - series: fliplog_matches_ended_total{instance="a", origin="import", reason="completed"}
        values: 0x30 100+100x29
    alert_rule_test:
      - {eval_time: 30m, alertname: FliplogManyTimeouts, exp_alerts: []}
      - eval_time: 60m
        alertname: FliplogManyTimeouts
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Over a quarter of the matches are lost on time
              description: "`fliplog match show` explains each. Check the players' way to the arena."

  - name: a few time-outs in a quiet arena are no alarm
    interval: 1m
    input_series:
      - series: fliplog_matches_ended_total{instance="a", origin="seek", reason="timeout"}
        values: 0+0.5x30
      - series: fliplog_matches_ended_total{instance="b", origin="seek", reason="timeout"}
        values: 0+0.5x30
    alert_rule_test:
      - {eval_time: 30m, alertname: FliplogManyTimeouts, exp_alerts: []}

  - name: commands are slow when over one in a hundred takes a second
    interval: 1m
    input_series:
      - series: fliplog_command_seconds_bucket{le="1.0"}
        values: 0+995x20 20850+950x19
      - series: fliplog_command_seconds_bucket{le="2.5"}
        values: 0+1000x40
      - series: fliplog_command_seconds_bucket{le="+Inf"}
        values: 0+1000x40
    alert_rule_test:
      - {eval_time: 20m, alertname: FliplogCommandsSlow, exp_alerts: []}
      - eval_time: 40m
        alertname: FliplogCommandsSlow
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Over 1% of the commands wait more than a second for their receipt
              description: Check the database's load, or run more command services.

  - name: one internal failure is an alarm, and players' mistakes are none
    interval: 1m
    input_series:
      - series: fliplog_commands_total{outcome="rejected", code="internal"}
        values: 0x5 1x30
      - series: fliplog_commands_total{outcome="rejected", code="not_your_turn"}
        values: 0+50x35
    alert_rule_test:
      - {eval_time: 5m, alertname: FliplogCommandsFailing, exp_alerts: []}
      - eval_time: 6m
        alertname: FliplogCommandsFailing
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: A command was rejected because of a bug in Fliplog
              description: The command service's log has it, as "command failed".
      - {eval_time: 30m, alertname: FliplogCommandsFailing, exp_alerts: []}

  - name: server errors count, and clients' errors do not
    interval: 1m
    input_series:
      - series: fliplog_http_seconds_count{status="200"}
        values: 0+100x30
      - series: fliplog_http_seconds_count{status="404"}
        values: 0+100x30
      - series: fliplog_http_seconds_count{status="503"}
        values: 0+1x15 65+50x14
    alert_rule_test:
      - {eval_time: 15m, alertname: FliplogHttpErrors, exp_alerts: []}
      - eval_time: 30m
        alertname: FliplogHttpErrors
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Over 5% of the HTTP requests get a server error
              description: Run `fliplog status`, and read the gateway's log.

  - name: a tree that is always a little behind is not stalled
    interval: 1m
    input_series:
      - series: fliplog_events_total
        values: 100+100x40
      - series: fliplog_tree_lag_events
        values: 20x20 120+100x19
    alert_rule_test:
      - {eval_time: 20m, alertname: FliplogTreeStalled, exp_alerts: []}
      - eval_time: 31m
        alertname: FliplogTreeStalled
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The results tree has stopped growing, so new results have no proof
              description: The projector's /readyz has the cause, under "growing the tree".

  - name: the tree of an idle arena is not stalled
    interval: 1m
    input_series:
      - series: fliplog_events_total
        values: 100x20
      - series: fliplog_tree_lag_events
        values: 0x20
    alert_rule_test:
      - {eval_time: 20m, alertname: FliplogTreeStalled, exp_alerts: []}

  - name: growth counts, and size does not
    interval: 1m
    input_series:
      - series: fliplog_database_bytes
        values: 53687091200x90 55834574848x30
    alert_rule_test:
      - {eval_time: 90m, alertname: FliplogDatabaseGrowingFast, exp_alerts: []}
      - eval_time: 110m
        alertname: FliplogDatabaseGrowingFast
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The database grew by 2GiB in an hour
              description: Check the free disk space. fliplog_table_bytes says which table grows.
