apiVersion: v2
name: yurt-manager
description: A stand-in with the values and object names of OpenYurt's chart, to test upgrades from it
version: 1.7.0
appVersion: v1.7.0
