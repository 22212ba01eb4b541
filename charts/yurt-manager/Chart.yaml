apiVersion: v2
name: yurt-manager
description: The Kubernetes controller manager for edge fleets
type: application
version: 0.1.0
appVersion: 0.1.0
# The first to have a preStop sleep, admission policies and node names in tokens, all on by default.
kubeVersion: ">=1.30.0-0"
