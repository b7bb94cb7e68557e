# See deploy/README.md. The chart installs neither Postgres nor Redis.

image:
  # Where you pushed the image of deploy/Dockerfile.
  repository: tailorbird
  # By default, the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# A Secret of yours with the keys databaseUrl, redisUrl, meshToken and, optionally, openaiApiKey.
existingSecret: ""
# Or the values, for the chart to make the Secret from. None has a default.
secrets:
  databaseUrl: ""
  redisUrl: ""
  meshToken: ""
  openaiApiKey: ""

# With no name, no model is called, and the network policies give workers no way to one.
model:
  name: ""
  writer: ""
  baseUrl: https://api.openai.com/v1

# An OTLP/gRPC endpoint for traces and metrics, such as http://collector.monitoring:4317.
otlpEndpoint: ""

# Whether the orchestrator fetches postings by their links. It opens a way out to the web.
fetchPostings: false

# Opens the same way out, so that the orchestrator can reach tenants' webhooks.
reachWebhooks: false

# Any other variable of docs/settings.md, for every service. For example, TAILORBIRD_PLAN: free
settings: {}

tls:
  # A Secret with tls.crt, tls.key and ca.crt. It turns TLS on for all gRPC.
  secretName: ""
  # Whether every client needs a certificate too.
  mutual: false

services:
  gateway:
    replicas: 2
    resources:
      requests: {cpu: 100m, memory: 128Mi}
      limits: {memory: 1Gi}
  orchestrator:
    replicas: 2
    resources:
      requests: {cpu: 500m, memory: 512Mi}
      limits: {memory: 2Gi}
  parser:
    replicas: 2
    resources:
      requests: {cpu: 500m, memory: 512Mi}
      limits: {memory: 4Gi}
  scorer:
    replicas: 2
    resources:
      requests: {cpu: 1000m, memory: 768Mi}
      limits: {memory: 2Gi}
  rewriter:
    # With the autoscaler, the least that it keeps.
    replicas: 2
    resources:
      requests: {cpu: 500m, memory: 640Mi}
      limits: {memory: 2Gi}
  interviewer:
    replicas: 2
    resources:
      requests: {cpu: 250m, memory: 640Mi}
      limits: {memory: 2Gi}

# For the rewriter. It needs otlpEndpoint and deploy/prometheus-adapter.yaml.
autoscaler:
  enabled: true
  maxReplicas: 10
  # For each replica, on average.
  callsInFlight: 32

# For the page. With a host, there is an Ingress.
ingress:
  host: ""
  className: ""
  tlsSecretName: ""
  annotations: {}

networkPolicy:
  enabled: true
  # Peers that may reach the page, such as an ingress controller's pods.
  pageClients: []
  # Peers that may call the orchestrator, besides the gateway.
  apiClients: []
  # With no `to`, any address on that port. With no `port`, the one in the URL where the chart can
  # see it, or else the usual one.
  egress:
    dns: {to: []}
    postgres: {to: []}
    redis: {to: []}
    model: {to: []}
    collector: {to: []}

podAnnotations: {}
nodeSelector: {}
tolerations: []
