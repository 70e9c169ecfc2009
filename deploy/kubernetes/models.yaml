# Every replica reads this volume. Whatever trains the models writes to it.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: inkledger-models
spec:
  accessModes:
    - ReadWriteMany
  resources:
    requests:
      storage: 5Gi
