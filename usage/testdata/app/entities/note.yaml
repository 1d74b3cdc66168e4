Key: note
Fields:
  - { Key: code, Type: String, Unique: true }
Access:
  - { Role: everyone, Allow: [View, Create] }
