apiVersion: apps/v1
kind: Deployment
metadata:
  name: inkledger
spec:
  # The autoscaler owns the number of replicas.
  selector:
    matchLabels:
      app.kubernetes.io/name: inkledger
  strategy:
    rollingUpdate:
      maxUnavailable: 0
  template:
    metadata:
      labels:
        app.kubernetes.io/name: inkledger
    spec:
      automountServiceAccountToken: false
      # A Service named inkledger would otherwise set INKLEDGER_PORT to a tcp: address.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 20
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: inkledger
      containers:
        - name: inkledger
          image: inkledger
          ports:
            - name: http
              containerPort: 8000
          env:
            - name: INKLEDGER_API_KEY
              valueFrom:
                secretKeyRef:
                  name: inkledger
                  key: api-key
            - name: INKLEDGER_MAX_MEMORY_BYTES
              valueFrom:
                resourceFieldRef:
                  resource: limits.memory
          resources:
            requests:
              cpu: "1"
              memory: 1Gi
            limits:
              memory: 4Gi
          startupProbe:
            httpGet:
              path: /health/ready
              port: http
            periodSeconds: 1
            failureThreshold: 120
          readinessProbe:
            httpGet:
              path: /health/ready
              port: http
            periodSeconds: 5
            timeoutSeconds: 2
          livenessProbe:
            httpGet:
              path: /health/live
              port: http
            periodSeconds: 10
            timeoutSeconds: 5
          lifecycle:
            # Keep answering until every node has stopped routing to this pod.
            preStop:
              sleep:
                seconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop:
                - ALL
          volumeMounts:
            - name: models
              mountPath: /models
              readOnly: true
            - name: scratch
              mountPath: /tmp
      volumes:
        - name: models
          persistentVolumeClaim:
            claimName: inkledger-models
            readOnly: true
        - name: scratch
          emptyDir:
            sizeLimit: 4Gi
