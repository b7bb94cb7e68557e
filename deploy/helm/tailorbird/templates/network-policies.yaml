{{- if .Values.networkPolicy.enabled }}
{{- $policy := .Values.networkPolicy }}
{{- $peers := dict }}
{{- range $component, $_ := .Values.services }}
  {{- $labels := include "tailorbird.selector" (dict "root" $ "component" $component) | fromYaml }}
  {{- $_ := set $peers $component (dict "podSelector" (dict "matchLabels" $labels)) }}
{{- end }}

{{- range $component, $_ := .Values.services }}
{{- $this := dict "root" $ "component" $component }}
{{- $callers := list $peers.orchestrator }}
{{- $called := list }}
{{- if eq $component "gateway" }}
  {{- $callers = $policy.pageClients }}
  {{- $called = list $peers.orchestrator }}
{{- else if eq $component "orchestrator" }}
  {{- $callers = prepend $policy.apiClients $peers.gateway }}
  {{- $called = list $peers.parser $peers.scorer $peers.rewriter $peers.interviewer }}
{{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "tailorbird.metadata" $this | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "tailorbird.selector" $this | nindent 6 }}
  policyTypes: [Ingress, Egress]
  {{- /* A rule with no peers would let everyone in. */}}
  {{- with $callers }}
  ingress:
    - from: {{ toJson . }}
      ports: [{port: {{ include "tailorbird.port" $this }}}]
  {{- end }}
  egress:
    {{- include "tailorbird.dnsEgress" $ | nindent 4 }}
    {{- with $called }}
    - to: {{ toJson . }}
      ports: [{port: 50051}]
    {{- end }}
    {{- if eq $component "orchestrator" }}
    {{- include "tailorbird.egress" (list $policy.egress.postgres $.Values.secrets.databaseUrl 5432) | nindent 4 }}
    {{- if or $.Values.fetchPostings $.Values.reachWebhooks }}
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
        - ipBlock: {cidr: "2000::/3"}
      ports: [{port: 80}, {port: 443}]
    {{- end }}
    {{- end }}
    {{- if ne $component "gateway" }}
    {{- include "tailorbird.egress" (list $policy.egress.redis $.Values.secrets.redisUrl 6379) | nindent 4 }}
    {{- end }}
    {{- if and (not $called) (or $.Values.model.name $.Values.model.writer) }}
    {{- $url := $.Values.model.baseUrl }}
    {{- include "tailorbird.egress" (list $policy.egress.model $url (ternary 443 80 (hasPrefix "https" $url))) | nindent 4 }}
    {{- end }}
    {{- with $.Values.otlpEndpoint }}
    {{- include "tailorbird.egress" (list $policy.egress.collector . 443) | nindent 4 }}
    {{- end }}
{{- end }}
{{- end }}
