{{- if not .Values.data }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ printf "%s-data" .Release.Name | quote }}
  labels: {{- include "fulcrum.labels" . | nindent 4 }}
  # Results that the backend has yet to take outlast `helm uninstall`.
  annotations: {helm.sh/resource-policy: keep}
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: {{ quote .Values.claim.size }}}
  {{- with .Values.claim.storageClassName }}
  storageClassName: {{ quote . }}
  {{- end }}
{{- end }}
