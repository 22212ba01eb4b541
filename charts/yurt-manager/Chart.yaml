apiVersion: v2
name: yurt-manager
description: The Kubernetes controller manager for edge fleets
type: application
version: 0.1.0
appVersion: 0.1.0
