Key: visit
DisplayTemplate: "{day} {opens} {at}"
Fields:
  - { Key: day, Type: Date, Required: true }
  - { Key: opens, Type: Time, Required: true }
  - { Key: at, Type: DateTime, Required: true }
  - { Key: label, Type: String }
Access:
  - { Role: everyone, Allow: [View, Create] }
