# promtool test rules alerts-test.yml
rule_files: [alerts.yml]
tests:
  - interval: 1m
    input_series:
      - series: inlet_dataset_state{dataset="shop.orders",state="failed"}
        values: 0 0 1+0x10
      - series: inlet_dataset_quarantined_total{dataset="shop.orders"}
        values: 0 0 0 0 5+0x8
    alert_rule_test:
      - { eval_time: 3m, alertname: DatasetInTrouble, exp_alerts: [] }
      - { eval_time: 6m, alertname: DatasetInTrouble, exp_alerts: [{ exp_labels: { dataset: shop.orders } }] }
      - { eval_time: 3m, alertname: MessagesQuarantined, exp_alerts: [] }
      - { eval_time: 6m, alertname: MessagesQuarantined, exp_alerts: [{ exp_labels: { dataset: shop.orders } }] }
