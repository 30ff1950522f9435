# Sample alerts over the metrics of inlet serve. Fit the thresholds to your schedules.
groups:
  - name: inlet
    rules:
      - alert: InletDown
        expr: up{job="inlet"} == 0
        for: 2m
      - alert: DatasetInTrouble
        # A continuous table runs for a moment at each retry, so this looks back.
        expr: max by (dataset) (max_over_time(inlet_dataset_state{state=~"failed|stalled"}[2m])) == 1
        for: 3m
      - alert: DatasetStale
        expr: inlet_dataset_last_success_age_seconds > 2 * 3600
      - alert: BacklogGrows
        expr: inlet_dataset_backlog_messages > 10000 and deriv(inlet_dataset_backlog_messages[15m]) > 0
        for: 15m
      - alert: MessagesQuarantined
        expr: increase(inlet_dataset_quarantined_total[15m]) > 0
      - alert: RowsLate
        expr: increase(inlet_dataset_late_total[15m]) > 0
      - alert: ExpectationBroken
        expr: increase(inlet_dataset_violations_total[15m]) > 100
