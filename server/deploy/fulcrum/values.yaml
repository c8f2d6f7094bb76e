# The image that you have built and pushed, as in registry.example.com/fulcrum:1.
image: ""
imagePullSecrets: []

# An existing Secret with the keys `secret` and `admin-token`, and during a rotation
# `previous-secret`. Servers follow changes to it without a restart.
secretName: fulcrum
# An existing Secret of type kubernetes.io/tls, which turns TLS on for every port but UDP's.
tlsSecretName: ""
# The source of a volume with your games, as in {configMap: {name: games}}. Or build an image that
# has them, and set FULCRUM_GAMES in `env`.
games: {}
# The source of the volume for checkpoints, events and recordings, in which each server has a folder
# of its own name. By default it is the claim below. {emptyDir: {}} needs no storage, and goes with
# the pod.
data: {}
# The claim that the chart makes if `data` is empty. Its class must offer ReadWriteMany.
claim: {size: 20Gi, storageClassName: ""}
# Further settings, as in {FULCRUM_ALLOW_ORIGIN: "https://example.com"}.
env: {}

# What one server takes. docs/deployment.md has the figures to size them by.
maxRooms: 16
maxClients: 512
resources:
  requests: {cpu: 2, memory: 512Mi}
  limits: {cpu: 2, memory: 512Mi}

# Seconds for which matches go on once a pod is told to stop. Its grace period is 30 s longer.
drainLimit: 900
# Never, OnUpgrade or Always: when Kubernetes may move a server that is in use.
eviction: OnUpgrade

autoscaler:
  # Rooms that can be opened without waiting for a new server.
  spareRooms: 16
  # In the whole fleet.
  maxRooms: 1024

# The pods that may reach /v1 and /metrics, as the `from` of a NetworkPolicy.
adminFrom:
  - podSelector:
      matchLabels: {fulcrum-admin: "true"}
# Likewise, for scraping. It is the same port, on which /v1 still needs the admin token.
metricsFrom:
  - namespaceSelector: {}
    podSelector:
      matchLabels: {app.kubernetes.io/name: prometheus}

nodeSelector: {}
tolerations: []
