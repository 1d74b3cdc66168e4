Key: memo
Fields:
  - { Key: title, Type: String, Required: true, Unique: true }
Access:
  - { Role: clerk, Allow: [View, Create] }
