# Scoring on GPUs, with more workers as the backlog grows. Needs NVIDIA's device plugin and KEDA.
settings:
  batch_size: 512
  queue_limit: 50000
score:
  gpu: {enabled: true}
  autoscaling: {kind: keda, maxReplicas: 4, backlog: 5000}
