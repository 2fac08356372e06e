# Example alerts. Change the thresholds to suit your agents.
#
# Every server gives the same figures for the whole database, so the rules take `max` over servers
# before they add anything up. If one Prometheus watches several stores, keep the label that tells
# them apart in each `by`.
groups:
  - name: eventstore-tasks
    rules:
      - record: agent_state:eventstore_tasks_ended:increase15m
        expr: max by (agent, state) (increase(eventstore_tasks_ended_total[15m]))

      - alert: AgentTasksFailing
        expr: |
          sum by (agent) (agent_state:eventstore_tasks_ended:increase15m{state="failed"})
            / (sum by (agent) (agent_state:eventstore_tasks_ended:increase15m) >= 20) > 0.1
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the tasks of {{ $labels.agent }} fail"

      - alert: AgentTasksCanceled
        expr: |
          sum by (agent) (agent_state:eventstore_tasks_ended:increase15m{state="canceled"})
            / (sum by (agent) (agent_state:eventstore_tasks_ended:increase15m) >= 20) > 0.3
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the tasks of {{ $labels.agent }} are canceled"

      - alert: AgentTasksSlow
        expr: |
          histogram_quantile(0.95, max by (agent, le) (rate(eventstore_task_seconds_bucket{state="completed"}[15m]))) > 300
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: "One in twenty tasks of {{ $labels.agent }} takes over five minutes"

      - alert: TasksOrphaned
        expr: max(eventstore_orphaned_tasks) > 0
        for: 10m
        labels: {severity: page}
        annotations:
          summary: "{{ $value }} tasks lost their replica, and no other has taken them over"

  - name: eventstore-store
    rules:
      - alert: StoreDatabaseDown
        expr: eventstore_database_up == 0
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} cannot reach the database"

      - alert: StoreSealerBehind
        expr: max(eventstore_sealer_lag_seconds) > 60
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: Events wait for their positions, so the feed and checkpoints are behind

      - alert: WebhooksGivenUp
        expr: max(eventstore_given_up_webhooks) > 0
        labels: {severity: ticket}
        annotations:
          summary: "{{ $value }} webhooks are no longer retried"
