# docs/operations.md says what to do about each. Every cluster is one job, whose name starts with "skerry".
groups:
  - name: skerry
    rules:
      - alert: SkerryNoQuorum
        expr: max by (job) (skerry_cluster_groups_leaderless) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "A metadata group has no leader with a quorum, so requests fail."
      - alert: SkerryDataUnreadable
        expr: min by (job) (skerry_cluster_data_survives) < 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Some data may be out of reach."
      - alert: SkerryNodeDown
        expr: max by (job) (skerry_cluster_nodes_down) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} of the nodes do not answer the others."
      - alert: SkerryNotScraped
        expr: up{job=~"skerry.*"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Prometheus cannot reach {{ $labels.instance }}."
      - alert: SkerryDeviceFailed
        expr: max by (job) (skerry_cluster_devices_failed - min_over_time(skerry_cluster_devices_failed[1d])) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} of the devices went out of service within a day."
      - alert: SkerryDeviceFilling
        expr: skerry_device_free_bytes / (skerry_device_free_bytes + skerry_device_used_bytes) < 0.15
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.device }} on {{ $labels.instance }} has {{ $value | humanizePercentage }} left."
      - alert: SkerryRepairStalled
        expr: max by (job) (skerry_cluster_repair_queued_chunks) > 0 and sum by (job) (increase(skerry_repair_chunks_total[30m])) == 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} chunks wait for a repair that makes no progress."
      - alert: SkerryDamageFound
        expr: sum by (job) (increase(skerry_scrub_damaged_pieces_total[6h])) > 0
        labels: {severity: warning}
        annotations:
          summary: "A scrub has found damaged pieces."
      - alert: SkerryScrubOverdue
        expr: time() - max by (job) (skerry_cluster_scrub_started_timestamp_seconds) > 21 * 86400
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "No scrub has started for three weeks."
      - alert: SkerrySlowDisk
        expr: histogram_quantile(0.99, rate(skerry_device_fsync_seconds_bucket[10m])) > 0.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.device }} on {{ $labels.instance }} is slow to sync."
      - alert: SkerryRequestsFailing
        expr: >-
          sum by (job, instance) (
            rate(skerry_s3_errors_total{code=~"InternalError|ServiceUnavailable|SlowDown"}[5m])
            or rate(skerry_native_errors_total{code=~"UNAVAILABLE|BUSY|DAMAGED"}[5m])
            or rate(skerry_nfs_errors_total{code=~"IO|SERVERFAULT"}[5m])
          ) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} fails {{ $value | humanize }} requests a second."
      - alert: SkerryUnhealthy
        expr: min by (job) (skerry_cluster_healthy) == 0
        for: 6h
        labels: {severity: warning}
        annotations:
          summary: "The cluster has not been healthy for six hours."
      - alert: SkerryCertificateExpiring
        expr: skerry_tls_expiry_timestamp_seconds - time() < 7 * 86400
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "The certificate of {{ $labels.instance }} has less than a week left."
      - alert: SkerryCertificateStale
        expr: skerry_tls_stale == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot use its new certificate."
