# promtool test rules docker/monitoring/alerts-test.yaml
rule_files: [alerts.yaml]
evaluation_interval: 1m

tests:
  - name: a restart is quiet, and a node that stays down is reported once
    interval: 1m
    input_series:
      - {series: 'skerry_cluster_nodes_down{job="skerry", instance="a"}', values: 0 1 1 0 0 1+0x10}
      - {series: 'skerry_cluster_nodes_down{job="skerry", instance="b"}', values: 0 1 1 0 0 1+0x10}
    promql_expr_test:
      - {expr: 'ALERTS{alertstate="firing"}', eval_time: 7m, exp_samples: []}
    alert_rule_test:
      - alertname: SkerryNodeDown
        eval_time: 12m
        exp_alerts:
          - exp_labels: {job: skerry, severity: warning}
            exp_annotations: {summary: 1 of the nodes do not answer the others.}

  - name: repair is stalled only while no node mends anything
    interval: 1m
    input_series:
      - {series: 'skerry_cluster_repair_queued_chunks{job="skerry", instance="a"}', values: 9+0x120}
      - {series: 'skerry_repair_chunks_total{job="skerry", instance="a"}', values: 0+0x120}
      - {series: 'skerry_repair_chunks_total{job="skerry", instance="b"}', values: 0+1x40 40+0x80}
    alert_rule_test:
      - {alertname: SkerryRepairStalled, eval_time: 60m}
      - alertname: SkerryRepairStalled
        eval_time: 110m
        exp_alerts:
          - exp_labels: {job: skerry, severity: warning}
            exp_annotations: {summary: 9 chunks wait for a repair that makes no progress.}

  - name: only the node's own failures count, over all protocols
    interval: 1m
    input_series:
      - {series: 'skerry_s3_errors_total{job="skerry", instance="a", code="NoSuchKey"}', values: 0+600x30}
      - {series: 'skerry_s3_errors_total{job="skerry", instance="b", code="InternalError"}', values: 0+60x30}
      - {series: 'skerry_native_errors_total{job="skerry", instance="b", code="UNAVAILABLE"}', values: 0+60x30}
    alert_rule_test:
      - alertname: SkerryRequestsFailing
        eval_time: 25m
        exp_alerts:
          - exp_labels: {job: skerry, instance: b, severity: warning}
            exp_annotations: {summary: b fails 2 requests a second.}

  - name: the device that fills is named
    interval: 1m
    input_series:
      - {series: 'skerry_device_free_bytes{instance="a", device="/one"}', values: 10+0x20}
      - {series: 'skerry_device_used_bytes{instance="a", device="/one"}', values: 90+0x20}
      - {series: 'skerry_device_free_bytes{instance="a", device="/two"}', values: 50+0x20}
      - {series: 'skerry_device_used_bytes{instance="a", device="/two"}', values: 50+0x20}
    alert_rule_test:
      - alertname: SkerryDeviceFilling
        eval_time: 18m
        exp_alerts:
          - exp_labels: {instance: a, device: /one, severity: warning}
            exp_annotations: {summary: /one on a has 10% left.}
