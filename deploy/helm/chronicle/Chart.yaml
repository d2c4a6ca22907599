apiVersion: v2
name: chronicle
description: A searchable history of your developers' work with coding agents
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
