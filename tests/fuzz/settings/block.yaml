device: cuda:1
threads: 4
strategy: plan
memory:
  mode: zero-copy
  device_budget: 1.5GiB
  host_budget: 8GB
  device_share: 0.25
  batch: 4096
