apiVersion: v2
name: tailorbird
description: Fits a resume to a job posting without inventing anything, and interviews the candidate.
type: application
version: 0.3.0
appVersion: 0.3.0
