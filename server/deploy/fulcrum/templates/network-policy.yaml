apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ .Release.Name | quote }}
  labels: {{- include "fulcrum.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "fulcrum.labels" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports:
        - {protocol: UDP, port: {{ include "fulcrum.gamePort" . }}}
        - {protocol: TCP, port: {{ include "fulcrum.gamePort" . }}}
        - {protocol: TCP, port: {{ include "fulcrum.webPort" . }}}
    {{- /* A rule with an empty `from` would admit everyone. */}}
    {{- with concat .Values.adminFrom .Values.metricsFrom }}
    - from: {{ toJson . }}
      ports:
        - {protocol: TCP, port: {{ include "fulcrum.adminPort" $ }}}
    {{- end }}
