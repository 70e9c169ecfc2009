apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - autoscaler.yaml
  - deployment.yaml
  - disruption-budget.yaml
  - models.yaml
  - service.yaml
images:
  # Name the image that you pushed. As it stands, this pulls nothing.
  - name: inkledger
    newName: registry.invalid/inkledger
    newTag: 0.1.0
