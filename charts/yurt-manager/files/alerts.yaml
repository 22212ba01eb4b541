# A Prometheus rule file, and the spec of the chart's PrometheusRule. The scrape job must be named yurt-manager.
# docs/operate.md says what to do about each alert.
groups:
  - name: yurt-manager
    rules:
      # Any replica that is up and not a standby is leading, also with --leader-elect=false.
      - alert: YurtManagerNoLeader
        expr: |-
          absent(
            up{job="yurt-manager"} == 1
            unless on (instance) leader_election_master_status{job="yurt-manager"} == 0
          )
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: No yurt-manager replica is leading.
          description: Every replica is a standby, is down or cannot be scraped. Without a leader no controller runs.

      - alert: YurtManagerCacheStale
        expr: min by (instance, resource) (yurt_cache_fresh{job="yurt-manager"}) < 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A yurt-manager cache does not follow the API server.
          description: The cache of {{ $labels.resource }} on {{ $labels.instance }} is stale, so the controllers that read it wait.

      - alert: YurtManagerResourceMissing
        expr: max by (resource) (yurt_resource_missing{job="yurt-manager"}) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A yurt-manager controller waits for a CRD.
          description: The API server does not serve {{ $labels.resource }}, so the controllers that need it do not run.

      # Retries back off to 1000 s, so a shorter window would lose sight of an object that always fails.
      # `for` outlasts the window, so that a single failure never fires.
      - alert: YurtManagerReconcileErrors
        expr: |-
          sum by (controller) (rate(controller_runtime_reconcile_errors_total{job="yurt-manager"}[20m]))
          / sum by (controller) (rate(controller_runtime_reconcile_total{job="yurt-manager"}[20m]))
          > 0.1
        for: 25m
        labels:
          severity: warning
        annotations:
          summary: A yurt-manager controller keeps failing.
          description: "{{ $value | humanizePercentage }} of the reconciles of {{ $labels.controller }} fail."

      - alert: YurtManagerForbiddenRequests
        expr: sum by (verb, resource) (increase(yurt_forbidden_requests_total{job="yurt-manager"}[20m])) > 0
        for: 25m
        labels:
          severity: warning
        annotations:
          summary: The API server keeps refusing yurt-manager.
          description: Requests to {{ $labels.verb }} {{ $labels.resource }} get 403, from RBAC or from an admission policy.

      - alert: YurtManagerWebhookFailures
        expr: |-
          sum by (webhook) (rate(yurt_webhook_verdicts_total{job="yurt-manager", verdict="failed"}[5m]))
          / sum by (webhook) (rate(yurt_webhook_verdicts_total{job="yurt-manager"}[5m]))
          > 0.05
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A yurt-manager webhook gives no verdict.
          description: "{{ $value | humanizePercentage }} of the requests to {{ $labels.webhook }} are left to its failure policy."

      - alert: YurtManagerWebhookUpkeepFailing
        expr: sum by (instance) (increase(yurt_webhook_upkeep_errors_total{job="yurt-manager"}[5m])) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: yurt-manager cannot keep its webhooks' certificates and configurations current.
          description: Upkeep keeps failing on {{ $labels.instance }}, so the API server may stop reaching the webhooks.

      # Renewal starts 183 days before the end.
      - alert: YurtManagerCertificateExpiring
        expr: |-
          min by (instance) (yurt_webhook_certificate_expiration_timestamp_seconds{job="yurt-manager"} - time())
          < 90 * 86400
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: The certificate of yurt-manager's webhooks is not being renewed.
          description: "{{ $labels.instance }} serves a certificate with {{ $value | humanizeDuration }} left."

      # Only the leader reports it, so the look back bridges a hand-over. `for` lets a short outage pass.
      - alert: YurtManagerRolloutHalted
        expr: max by (namespace, daemonset) (max_over_time(yurt_rollout_halted{job="yurt-manager"}[2m])) > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Failed nodes have halted the rollout of a DaemonSet.
          description: The rollout of {{ $labels.namespace }}/{{ $labels.daemonset }} is halted, and updates no more nodes.
