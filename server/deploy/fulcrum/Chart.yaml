apiVersion: v2
name: fulcrum
description: A fleet of Fulcrum physics servers, run by Agones
type: application
version: 0.1.0
appVersion: "0.1.0"
