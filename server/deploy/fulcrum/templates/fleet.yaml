{{- $settings := include "fulcrum.settings" . | fromYaml }}
{{- range $name, $_ := .Values.env }}
  {{- if or (hasKey $settings $name) (eq $name "FULCRUM_SERVER_NAME") }}
    {{- fail (printf "env: the chart sets %s itself, from its other values" $name) }}
  {{- end }}
{{- end }}
{{- /* One server at a time may use a data folder, and the volume may be shared. */}}
{{- $defaults := dict "FULCRUM_LOG_FORMAT" "json" "FULCRUM_DATA" "/data/$(FULCRUM_SERVER_NAME)" }}
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: {{ .Release.Name | quote }}
  labels: {{- include "fulcrum.labels" . | nindent 4 }}
spec:
  # There is no `replicas`: the autoscaler sets it, and an upgrade must not set it back.
  scheduling: Packed
  # A server with this label, as one of an older release is, offers no more rooms.
  allocationOverflow:
    labels: {fulcrum-retiring: "true"}
  template:
    metadata:
      labels: {{- include "fulcrum.labels" . | nindent 8 }}
    spec:
      # Agones publishes these on the node, so the admin port is not among them.
      ports:
        - name: game
          portPolicy: Dynamic
          protocol: TCPUDP
          containerPort: {{ include "fulcrum.gamePort" . }}
        - name: web
          portPolicy: Dynamic
          protocol: TCP
          containerPort: {{ include "fulcrum.webPort" . }}
      health: {initialDelaySeconds: 10, periodSeconds: 5, failureThreshold: 3}
      eviction: {safe: {{ .Values.eviction }}}
      counters:
        rooms: {count: 0, capacity: {{ int .Values.maxRooms }}}
        players: {count: 0, capacity: {{ int .Values.maxClients }}}
      template:
        metadata:
          labels: {{- include "fulcrum.labels" . | nindent 12 }}
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: {{ include "fulcrum.adminPort" . | quote }}
            prometheus.io/scheme: {{ if .Values.tlsSecretName }}https{{ else }}http{{ end }}
        spec:
          terminationGracePeriodSeconds: {{ add .Values.drainLimit 30 }}
          # A Service named fulcrum would otherwise set FULCRUM_PORT to tcp://ADDRESS:PORT.
          enableServiceLinks: false
          # The image's group, which may then write to the data volume.
          securityContext: {fsGroup: 10001, fsGroupChangePolicy: OnRootMismatch}
          imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
          nodeSelector: {{ toJson .Values.nodeSelector }}
          tolerations: {{ toJson .Values.tolerations }}
          containers:
            - name: fulcrum
              image: {{ required "image: name the image that you have built and pushed" .Values.image | quote }}
              env:
                # The pod has its GameServer's name, which an allocation gives the matchmaker.
                - name: FULCRUM_SERVER_NAME
                  valueFrom: {fieldRef: {fieldPath: metadata.name}}
                {{- range $name, $value := merge $settings .Values.env $defaults }}
                - name: {{ $name }}
                  value: {{ if kindIs "string" $value }}{{ quote $value }}{{ else }}{{ toJson $value | quote }}{{ end }}
                {{- end }}
              ports:
                - {name: admin, containerPort: {{ include "fulcrum.adminPort" . }}}
              readinessProbe:
                periodSeconds: 2
                httpGet:
                  path: /readyz
                  port: admin
                  scheme: {{ if .Values.tlsSecretName }}HTTPS{{ else }}HTTP{{ end }}
              # Unlike a pod, a Fleet takes quantities only as strings.
              resources:
                {{- range $bound, $quantities := .Values.resources }}
                {{ $bound }}:
                  {{- range $name, $quantity := $quantities }}
                  {{ $name }}: {{ quote $quantity }}
                  {{- end }}
                {{- end }}
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
                seccompProfile: {type: RuntimeDefault}
              volumeMounts:
                - {name: secrets, mountPath: /secrets, readOnly: true}
                - {name: data, mountPath: /data}
                {{- if .Values.tlsSecretName }}
                - {name: tls, mountPath: /tls, readOnly: true}
                {{- end }}
                {{- if .Values.games }}
                - {name: games, mountPath: /games, readOnly: true}
                {{- end }}
          volumes:
            - {name: secrets, secret: {secretName: {{ quote .Values.secretName }}}}
            {{- $claim := dict "persistentVolumeClaim" (dict "claimName" (printf "%s-data" .Release.Name)) }}
            - {{ merge (dict "name" "data") (.Values.data | default $claim) | toJson }}
            {{- with .Values.tlsSecretName }}
            - {name: tls, secret: {secretName: {{ quote . }}}}
            {{- end }}
            {{- with .Values.games }}
            - {{ merge (dict "name" "games") . | toJson }}
            {{- end }}
