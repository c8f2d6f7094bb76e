{{- if lt (int .Values.autoscaler.maxRooms) (max .Values.autoscaler.spareRooms .Values.maxRooms) }}
  {{- fail "autoscaler.maxRooms: must be at least autoscaler.spareRooms, and one server's maxRooms" }}
{{- end }}
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: {{ .Release.Name | quote }}
  labels: {{- include "fulcrum.labels" . | nindent 4 }}
spec:
  fleetName: {{ .Release.Name | quote }}
  policy:
    type: Counter
    counter:
      key: rooms
      bufferSize: {{ int .Values.autoscaler.spareRooms }}
      maxCapacity: {{ int .Values.autoscaler.maxRooms }}
  sync:
    type: FixedInterval
    fixedInterval: {seconds: 5}
