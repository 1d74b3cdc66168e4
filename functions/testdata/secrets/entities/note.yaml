Key: note
Fields:
  - { Key: title, Type: String, Required: true }
  - { Key: signature, Type: String }
Access:
  - { Role: everyone, Allow: [View, Create] }
