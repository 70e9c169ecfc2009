apiVersion: v1
kind: Service
metadata:
  name: inkledger
spec:
  selector:
    app.kubernetes.io/name: inkledger
  ports:
    - name: http
      port: 80
      targetPort: http
