apiVersion: v2
name: nativelike
description: Finds the idioms and slang that trip up second-language readers, and says what they mean
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.27.0-0"
