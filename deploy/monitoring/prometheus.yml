# Scrapes the services of ../compose.yaml, from inside their network. Elsewhere, list your own
# targets: neither the alerts nor the dashboard depend on the job's name.
global:
  scrape_interval: 15s
  # In an outage, a scrape waits 4 s for the database or the broker.
  scrape_timeout: 10s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: fliplog
    static_configs:
      - targets:
          ["command:8000", "projector:8000", "bot:8000", "gateway:8000", "arena:8000", "host:8000"]
