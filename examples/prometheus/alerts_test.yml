# promtool test rules alerts_test.yml
rule_files: [alerts.yml]

tests:
  # Two servers give the same counts. Agent "rare" has 15 tasks a quarter of an hour, and would pass
  # the limit of 20 only if the servers were added up.
  - interval: 1m
    input_series:
      - {series: 'eventstore_tasks_ended_total{instance="a", agent="busy", state="completed"}', values: 0+4x40}
      - {series: 'eventstore_tasks_ended_total{instance="b", agent="busy", state="completed"}', values: 0+4x40}
      - {series: 'eventstore_tasks_ended_total{instance="a", agent="busy", state="failed"}', values: 0+2x40}
      - {series: 'eventstore_tasks_ended_total{instance="b", agent="busy", state="failed"}', values: 0+2x40}
      - {series: 'eventstore_tasks_ended_total{instance="a", agent="busy", state="canceled"}', values: 0+4x40}
      - {series: 'eventstore_tasks_ended_total{instance="b", agent="busy", state="canceled"}', values: 0+4x40}
      - {series: 'eventstore_tasks_ended_total{instance="a", agent="rare", state="failed"}', values: 0+1x40}
      - {series: 'eventstore_tasks_ended_total{instance="b", agent="rare", state="failed"}', values: 0+1x40}
      - {series: 'eventstore_tasks_ended_total{instance="a", agent="well", state="completed"}', values: 0+50x40}
      - {series: 'eventstore_tasks_ended_total{instance="a", agent="well", state="failed"}', values: 0+1x40}
    alert_rule_test:
      - eval_time: 35m
        alertname: AgentTasksFailing
        exp_alerts:
          - exp_labels: {agent: busy, severity: page}
            exp_annotations: {summary: 20% of the tasks of busy fail}
      - eval_time: 35m
        alertname: AgentTasksCanceled
        exp_alerts:
          - exp_labels: {agent: busy, severity: ticket}
            exp_annotations: {summary: 40% of the tasks of busy are canceled}

  - interval: 1m
    input_series:
      - {series: 'eventstore_task_seconds_bucket{agent="slow", state="completed", le="300.0"}', values: 0+8x40}
      - {series: 'eventstore_task_seconds_bucket{agent="slow", state="completed", le="900.0"}', values: 0+10x40}
      - {series: 'eventstore_task_seconds_bucket{agent="slow", state="completed", le="+Inf"}', values: 0+10x40}
      - {series: 'eventstore_task_seconds_bucket{agent="fast", state="completed", le="300.0"}', values: 0+99x40}
      - {series: 'eventstore_task_seconds_bucket{agent="fast", state="completed", le="900.0"}', values: 0+100x40}
      - {series: 'eventstore_task_seconds_bucket{agent="fast", state="completed", le="+Inf"}', values: 0+100x40}
    alert_rule_test:
      - eval_time: 35m
        alertname: AgentTasksSlow
        exp_alerts:
          - exp_labels: {agent: slow, severity: ticket}
            exp_annotations: {summary: One in twenty tasks of slow takes over five minutes}

  # A server that cannot reach the database gives NaN for the database's gauges.
  - interval: 1m
    input_series:
      - {series: 'eventstore_database_up{instance="a"}', values: 1+0x20}
      - {series: 'eventstore_database_up{instance="b"}', values: 0+0x20}
      - {series: 'eventstore_orphaned_tasks{instance="a"}', values: 3+0x20}
      - {series: 'eventstore_orphaned_tasks{instance="b"}', values: NaN+0x20}
      - {series: 'eventstore_sealer_lag_seconds{instance="a"}', values: 0+60x20}
      - {series: 'eventstore_given_up_webhooks{instance="a"}', values: 0+0x9 2+0x10}
    alert_rule_test:
      - {eval_time: 5m, alertname: TasksOrphaned}
      - {eval_time: 5m, alertname: StoreSealerBehind}
      - {eval_time: 5m, alertname: WebhooksGivenUp}
      - eval_time: 15m
        alertname: TasksOrphaned
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations: {summary: "3 tasks lost their replica, and no other has taken them over"}
      - eval_time: 15m
        alertname: StoreDatabaseDown
        exp_alerts:
          - exp_labels: {instance: b, severity: page}
            exp_annotations: {summary: b cannot reach the database}
      - eval_time: 15m
        alertname: StoreSealerBehind
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations: {summary: "Events wait for their positions, so the feed and checkpoints are behind"}
      - eval_time: 15m
        alertname: WebhooksGivenUp
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations: {summary: 2 webhooks are no longer retried}
