Key: customer
Fields:
  - { Key: name, Type: String, Required: true }
Access:
  - { Role: everyone, Allow: [View, Create] }
