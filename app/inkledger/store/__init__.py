"""Saved models: versions, their manifests, and which one is current."""
