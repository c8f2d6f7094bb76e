{{- define "fulcrum.labels" -}}
app.kubernetes.io/name: fulcrum
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* The container's ports. The web port is not 8080, which the Agones sidecar has. */}}
{{- define "fulcrum.gamePort" }}7777{{ end }}
{{- define "fulcrum.webPort" }}7780{{ end }}
{{- define "fulcrum.adminPort" }}7790{{ end }}

{{/* The variables that the rest of the chart relies on. */}}
{{- define "fulcrum.settings" -}}
FULCRUM_AGONES: true
FULCRUM_NO_DEFAULT_ROOM: true
FULCRUM_PORT: {{ include "fulcrum.gamePort" . }}
FULCRUM_HTTP_PORT: {{ include "fulcrum.webPort" . }}
FULCRUM_ADMIN_PORT: {{ include "fulcrum.adminPort" . }}
FULCRUM_MAX_ROOMS: {{ int .Values.maxRooms }}
FULCRUM_MAX_CLIENTS: {{ int .Values.maxClients }}
FULCRUM_DRAIN_LIMIT: {{ int .Values.drainLimit }}
FULCRUM_SECRET_FILE: /secrets/secret
FULCRUM_PREVIOUS_SECRET_FILE: /secrets/previous-secret
FULCRUM_ADMIN_TOKEN_FILE: /secrets/admin-token
{{- if .Values.tlsSecretName }}
FULCRUM_TLS_CERT: /tls/tls.crt
FULCRUM_TLS_KEY: /tls/tls.key
{{- end }}
{{- if .Values.games }}
FULCRUM_GAMES: /games
{{- end }}
{{- end }}
